/* Scaling a spectrum in frequency, as a larger or smaller ear would (Middlebrooks 1999). */
#pragma once

#include "hrtf/spectrum.h"

typedef struct Stretch {
    uint8_t below[FULL_BINS];
    float share[FULL_BINS]; /* of the bin above that one */
} Stretch;

/* Reads each bin at exp(log_ratio) times its frequency, and holds the ends. */
Stretch stretch_by(double log_ratio, size_t bins);

INLINE float stretch_at(const Stretch *stretch, const float *spectrum_db, size_t bin)
{
    const float *pair = spectrum_db + stretch->below[bin];
    return pair[0] + stretch->share[bin] * (pair[1] - pair[0]);
}
