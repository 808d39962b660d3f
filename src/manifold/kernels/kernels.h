/* The hottest loops of the neighbour search, the shortest paths and the reconstruction. */
#pragma once

#include "base/kernels/choice.h"
#include "base/matrix.h"
#include "manifold/kernels/leaf_scan.h"
#include "manifold/kernels/path_search.h"

#define PANEL_QUERIES ((size_t)16)
#define PANEL_ROWS ((size_t)8)

typedef struct GraphKernels {
    /* The queries whose squared distance to a box of VEC_LANES columns is at most `share` of their
     * reach. */
    QuerySet (*near_box)(const LeafScan *scan, const float *low, const float *high, float share);

    /* Sets `within` and `squared` for those of `queries` that have a point of the leaf within
     * reach, and returns them. `leaf` is [column][SCAN_POINTS]. */
    QuerySet (*scan_leaf)(LeafScan *scan, QuerySet queries, const float *leaf);

    /* The same in whole numbers, which sets only `within`. */
    QuerySet (*screen_leaf)(const CoarseScan *scan, QuerySet queries, const CoarseLeaf *leaf,
                            uint64_t *within);

    /* Sets `products`, [row][PANEL_QUERIES], of a panel, [pair of columns][PANEL_QUERIES][2], with
     * `count` padded rows. That is a multiple of PANEL_ROWS. */
    void (*panel_products)(const int16_t *panel, const int16_t *rows, size_t count, size_t cols,
                           size_t stride, int32_t *products);

    /* Squared distances from a padded row to others. They are the same either way round. */
    void (*distances)(const float *row, const float *const *others, size_t count, size_t stride,
                      float *squared);

    /* Of at least `least` distinct items, moves the lowest to the front: from `least` to `most` of
     * them, in their old order. Returns how many, and sets *greatest to the last in rank. */
    size_t (*keep_lowest)(Ranked *items, size_t count, size_t least, size_t most, Ranked *greatest);

    /* Passes on the distances that fell in a tile, and queues the tiles that this changes. */
    void (*settle)(PathSearch *search, size_t tile);

    /* The other way round: each node of a tile takes what its arcs offer, and the tile is settled
     * within. Queues nothing. Returns about how far the tile is from the sources. */
    float (*gather)(PathSearch *search, size_t tile);

    /* Sets a padded row to the sum of the rows that `weighted` lists, each times its value. */
    void (*blend)(Matrix matrix, const Ranked *weighted, size_t count, float *out);
} GraphKernels;

extern const GraphKernels KERNEL_TABLES(GRAPH_KERNELS);

INLINE const GraphKernels *graph_kernels(void)
{
    return KERNEL_TABLE(GRAPH_KERNELS);
}
