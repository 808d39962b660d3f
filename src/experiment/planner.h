/* Where to measure. */
#pragma once

#include "methods/training_set.h"

/* The directions of some heads, as an array of uint32_t, in the order that tells most about all of
 * them. */
GArray *plan_measurements(const Head *heads, size_t count);

/* The same of the cohort's scored directions, from a split's training subjects and their mirror
 * images. */
extern const Stage STAGE_PLAN;
