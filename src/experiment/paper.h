/* What Grijalva et al. (2016) report, to be shown beside our own figures. Each is NAN where the
 * paper gives none. */
#pragma once

#include "experiment/study.h"
#include "hrtf/distortion.h"
#include "methods/anthropometric/correlations.h"

double paper_sd_db(const char *condition, size_t band);
double paper_correlation(const char *condition, Correlate with, size_t component);
double paper_p_value(Pair pair, size_t band);
double paper_p_by_ear(Pair pair, Ear ear, bool is_over_elevations);

/* To be shown wherever its distortions stand beside ours. */
extern const char PAPER_CAVEAT[];
