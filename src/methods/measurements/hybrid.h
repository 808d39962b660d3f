/* The two steps of our own method. docs/methods.md gives the reasons, and how the constants were
 * chosen. Both work in overlapping bands, on the training subjects and their mirror images, and fit
 * on every third bin. */
#pragma once

#include "methods/method.h"

enum { HYBRID_BANDS = 4, HYBRID_BAND_STEP = 57, HYBRID_FIT_STEP = 3, HYBRID_FIT_BINS = 58 };

/* A triangle; the bands' weights sum to 1 at every bin. */
INLINE float hybrid_band_weight(size_t band, size_t bin)
{
    const float offset = ((float)bin - (float)(band * HYBRID_BAND_STEP)) / HYBRID_BAND_STEP;
    return MAX(1 - ABS(offset), 0);
}

/* The bins where it is not zero. */
INLINE size_t hybrid_band_first(size_t band)
{
    return band ? (band - 1) * HYBRID_BAND_STEP + 1 : 0;
}

INLINE size_t hybrid_band_end(size_t band)
{
    return MIN((band + 1) * HYBRID_BAND_STEP, PAPER_BINS);
}

/* The same among the bins that are fitted on. */
INLINE size_t hybrid_fit_index(size_t bin)
{
    return (bin + HYBRID_FIT_STEP - 1) / HYBRID_FIT_STEP;
}

/* Measurements are numbered with the ear changing fastest, so that each count's come first. This is
 * the row of one in a head's spectra. */
INLINE size_t hybrid_row(Matrix spectra_db, size_t measurement)
{
    return measurement % EAR_COUNT * (spectra_db.rows / EAR_COUNT) + measurement / EAR_COUNT;
}

INLINE const float *hybrid_measured(Matrix spectra_db, size_t measurement)
{
    return matrix_row(spectra_db, hybrid_row(spectra_db, measurement));
}

/* Sets `out` to the mix of heads, stretched in frequency, that best explains the measurements. */
bool hybrid_mix(const Problem *problem, Matrix mean, const Heads *out, GError **error);

/* Adds to `out` what it still misses at the measured directions, spread to the others. */
bool hybrid_krige(const Problem *problem, Matrix mean, const Heads *out, GError **error);
