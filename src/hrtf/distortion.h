/* How far one spectrum is from another, band by band. */
#pragma once

#include "hrtf/spectrum.h"

/* The first five do not overlap; the last two are totals. */
enum { NARROW_BANDS = 5, BAND_BELOW_8K = 5, BAND_ALL = 6, BAND_COUNT = 7 };

typedef struct Band {
    const char *name; /* in kHz */
    size_t first_bin, end_bin;
} Band;

extern const Band BANDS[BAND_COUNT];

typedef struct Distortion {
    double sd_db[BAND_COUNT];        /* spectral distortion: the RMS error */
    double variance_db2[BAND_COUNT]; /* Middlebrooks' metric: the variance of the error */
} Distortion;

Distortion distortion_between(const float *a_db, const float *b_db);

/* total += share * part */
void distortion_add(Distortion *total, double share, const Distortion *part);
