/* What Grijalva et al. (2016) report, to be shown beside our own figures. Each is NAN where the
 * paper gives none. */
#pragma once

#include "experiment/study.h"
#include "hrtf/distortion.h"
#include "methods/anthropometric/correlations.h"

double paper_sd_db(const char *condition, size_t band);
double paper_correlation(const char *condition, Correlate with, size_t component);

/* The p-values of one comparison. */
typedef struct PaperTest {
    Pair pair;
    double by_band[NARROW_BANDS];                                /* table I */
    double over_azimuths[EAR_COUNT], over_elevations[EAR_COUNT]; /* tables III and IV */
} PaperTest;

/* NULL if the paper does not compare them. */
const PaperTest *paper_test(Pair pair);

/* To be shown wherever its distortions stand beside ours. */
extern const char PAPER_CAVEAT[];
