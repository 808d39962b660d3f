/* Predicting a listener's interaural time differences. `training` is an array of at least one head,
 * and they and `itds_us` all have the same directions. */
#pragma once

#include "base/error.h"
#include "hrtf/anthropometry.h"
#include "hrtf/head.h"

/* The plain mean. */
void itds_by_mean(const Head *training, size_t count, float *itds_us);

/* The mean, scaled by the size of the listener's head so far as that is known. `anthropometry` has
 * those of each training head, and may have gaps. */
void itds_by_anthropometry(const Head *training, const Anthropometry *const *anthropometry,
                           size_t count, const Anthropometry *listener, float *itds_us);

/* Whether measurements at `directions` hold time differences at all, by those expected everywhere.
 * Minimum-phase responses do not. */
bool itds_are_held(const uint32_t *directions, const float *measured_us, size_t count,
                   const float *expected_us);

/* Moves `itds_us`, from the mean or from anthropometry, towards at least one such measurement. One
 * that no head could give has next to no effect. */
bool itds_by_measured_directions(const Head *training, size_t count, const uint32_t *directions,
                                 const float *measured_us, size_t measured_count, float *itds_us,
                                 GError **error);
