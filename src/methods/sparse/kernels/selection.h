/* Regressions of many targets, each on the candidates that forward selection picks for it, as their
 * kernel sees them. The candidates are the first of the targets. */
#pragma once

#include "base/kernels/lines.h"

/* Targets take their steps in turn, so that none waits for its own last result. Between them they
 * have about this many vectors of candidates, whose factors then stay in the first cache. */
#define SELECTION_BATCH ((size_t)24)

/* The rows of room that a target needs beside one for each step. */
#define SELECTION_ROWS ((size_t)3)

/* A power of two. */
#define SELECTION_MOST_CANDIDATES ((size_t)512)

/* The covariance is from matrix_new_in_lines. */
typedef struct Selection {
    Matrix covariance;       /* [target][candidate] */
    const float *variances;  /* by target, and padded likewise */
    const float *observed;   /* by candidate, and padded likewise */
    const float *thresholds; /* the share of the remaining error that each step must remove */
    size_t step_limit;
    Matrix room; /* SELECTION_ROWS + step_limit rows of selection_room_cols */
} Selection;

/* For a whole batch, which is at least one target. */
INLINE size_t selection_room_cols(size_t candidates)
{
    const size_t line = CACHE_LINE_BYTES / sizeof(float);
    return MAX(SELECTION_BATCH * line, round_up(candidates, line));
}
