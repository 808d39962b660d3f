/* Where to measure. */
#pragma once

#include "methods/training_set.h"

/* Some directions of some heads, as an array of uint32_t, in the order that tells most about their
 * first `scored` directions. */
GArray *plan_measurements(const Head *heads, size_t head_count, size_t scored,
                          const uint32_t *candidates, size_t candidate_count);

/* The same of the layout's candidates, from a split's training subjects and their mirror images. */
extern const Stage STAGE_PLAN;
