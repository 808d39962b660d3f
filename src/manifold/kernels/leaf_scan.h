/* A group of queries, as the kernels of the neighbour search see it. */
#pragma once

#include "base/simd.h"

#define SCAN_QUERIES ((size_t)64)
#define SCAN_POINTS ((size_t)64)

/* A bit for each query of the group. */
typedef uint64_t QuerySet;

typedef struct LeafScan {
    float leading[VEC_LANES][SCAN_QUERIES]; /* the queries' first columns */
    float reaches[SCAN_QUERIES];            /* the greatest squared distance of interest */
    uint64_t within[SCAN_QUERIES];          /* a bit for each point of the last leaf in reach */
    const float *queries[SCAN_QUERIES];
    float (*squared)[SCAN_POINTS]; /* from each query to each point of the last leaf */
    size_t dims;
} LeafScan;

/* The same in 16-bit whole numbers, of which a vector multiplies four times as many. No point or
 * query is farther than COARSE_RADIUS from zero, so no sum overflows. Distances are taken twice:
 * over the first COARSE_LEAD columns, then over all. */
enum { COARSE_RADIUS = 16000, COARSE_LEAD = 24, COARSE_STAGES = 2 };

typedef struct CoarseLeaf {
    int32_t norms[COARSE_STAGES][SCAN_POINTS]; /* squared */
    int16_t pairs[][SCAN_POINTS][2];           /* [pair of columns][point] */
} CoarseLeaf;

typedef struct CoarseScan {
    int32_t limits[COARSE_STAGES][SCAN_QUERIES]; /* the squared reach less the squared norm */
    const int16_t *queries[SCAN_QUERIES];        /* times -2 */
    size_t dims;                                 /* even, and at least COARSE_LEAD */
} CoarseScan;
