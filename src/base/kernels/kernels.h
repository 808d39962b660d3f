/* The hottest loops. Each is written once, in a header of this folder, on vectors as wide as the
 * processor's own, and compiled for each kind of processor by avx512.c, avx2.c and portable.c. */
#pragma once

#include "base/kernels/factoring.h"
#include "base/kernels/leaf_scan.h"
#include "base/kernels/path_search.h"
#include "base/kernels/product.h"
#include "base/kernels/selection.h"
#include "base/kernels/tanh_pass.h"

typedef struct Kernels {
    const char *name;
    size_t vector_bytes;

    /* The queries whose squared distance to a box of VEC_LANES columns is at most `share` of their
     * reach. */
    QuerySet (*near_box)(const LeafScan *scan, const float *low, const float *high, float share);

    /* Sets `within` and `squared` for those of `queries` that have a point of the leaf within
     * reach, and returns them. `leaf` is [column][SCAN_POINTS]. */
    QuerySet (*scan_leaf)(LeafScan *scan, QuerySet queries, const float *leaf);

    /* The same in whole numbers, which sets only `within`. */
    QuerySet (*screen_leaf)(const CoarseScan *scan, QuerySet queries, const CoarseLeaf *leaf,
                            uint64_t *within);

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

    void (*multiply)(const Multiplication *job);
    void (*subtract_product)(const DoubleProduct *job);

    /* Sets `outputs`, [output][site]. */
    void (*predict)(const TanhPass *pass, Matrix outputs);

    /* The sum of squared errors from `targets`, [output][site]. If `descent` is given, it gets the
     * sums that tanh_pass_sums counts, which make up minus half the gradient. */
    double (*propagate)(const TanhPass *pass, Matrix targets, float *descent);

    /* One step of the weights, and of the bases unless they are fixed. */
    void (*update_factors)(const Factoring *job);

    /* Sets each target's estimate from those that it picks of the first `count` candidates. */
    void (*select_forward)(const Selection *job, size_t count, float *estimates);
} Kernels;

/* The widest that the processor runs, or a narrower one that EARMAP_KERNELS names. */
const Kernels *kernels(void);

extern const Kernels KERNELS_PORTABLE;
#ifdef __x86_64__
extern const Kernels KERNELS_AVX512, KERNELS_AVX2;
#endif
