/* A k-d tree's sketch in whole numbers, which screens its leaves several times as fast. */
#pragma once

#include "base/matrix.h"
#include "manifold/kernels/leaf_scan.h"

typedef struct CoarseSketch {
    size_t dims;
    float scale; /* whole numbers to one unit of the sketch */
    char *leaves;

    /* A point is passed over if its squared distance at a stage is above this share of the squared
     * reach. They are 1, unless a search may miss some neighbours. */
    float shares[COARSE_STAGES];
} CoarseSketch;

/* `order` lists the rows of `sketch` leaf by leaf. */
CoarseSketch coarse_sketch_new(Matrix sketch, const uint32_t *order);

INLINE size_t coarse_leaf_bytes(const CoarseSketch *coarse)
{
    return sizeof(CoarseLeaf) + coarse->dims * SCAN_POINTS * sizeof(int16_t);
}

INLINE CoarseLeaf *coarse_leaf(const CoarseSketch *coarse, size_t index)
{
    return (CoarseLeaf *)(coarse->leaves + index * coarse_leaf_bytes(coarse));
}

typedef struct CoarseQuery {
    int32_t norms[COARSE_STAGES];
    bool fits; /* within COARSE_RADIUS */
} CoarseQuery;

/* Sets `values` to the `dims` numbers that a CoarseScan reads for a sketch of `cols` columns. */
CoarseQuery coarse_query(const CoarseSketch *coarse, const float *sketch, size_t cols,
                         int16_t *values);

/* Sets a member's limits so that no point within `reach` of it is missed. False if rounding is too
 * large beside that reach for the screen to be of use. */
bool coarse_limit(const CoarseSketch *coarse, const CoarseQuery *query, float reach,
                  CoarseScan *scan, size_t member);
