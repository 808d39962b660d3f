/* Regressions of many targets, each on the candidates that forward selection picks for it, as their
 * kernel sees them. The candidates are the first of the targets. */
#pragma once

#include "base/kernels/lines.h"

/* Targets that take their steps in turn, so that none waits for its own last result. */
#define SELECTION_BATCH ((size_t)4)

/* The rows of room that a target needs beside one for each step. */
#define SELECTION_ROWS ((size_t)5)

/* The matrices are from matrix_new_in_lines. */
typedef struct Selection {
    Matrix covariance;       /* [target][candidate] */
    const float *variances;  /* by target, and padded likewise */
    const float *observed;   /* by candidate, and padded likewise */
    const float *thresholds; /* the share of the remaining error that each step must remove */
    size_t step_limit;
    Matrix room; /* SELECTION_BATCH times SELECTION_ROWS + step_limit rows like the covariance's */
} Selection;
