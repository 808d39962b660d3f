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
