/* What Grijalva et al. (2016) report, to be shown beside our own figures. Each is NAN where the
 * paper gives none. */
#pragma once

#include "study/result.h"

double paper_sd_db(size_t condition, size_t band);
double paper_correlation(size_t condition, Correlate with, size_t component);
double paper_p_value(Contrast contrast, size_t band);

/* To be shown wherever its distortions stand beside ours. */
extern const char PAPER_CAVEAT[];
