/* A k-d tree over a sketch of some points: the points themselves or, if they have many dimensions,
 * their leading principal components. Distances in the sketch never exceed the true ones. */
#pragma once

#include "manifold/graph/coarse_sketch.h"
#include "manifold/pca.h"

#define KD_LEAF_SIZE SCAN_POINTS

typedef struct KdNode {
    Vec low, high;       /* the bounding box in the sketch's first columns */
    uint32_t first, end; /* places in `order` */
    uint32_t second;     /* the second child, or 0 in a leaf; the first child is the next node */
} KdNode;

typedef struct KdTree {
    Points points;
    Pca *sketcher; /* NULL if the sketch is the points themselves */
    size_t sketch_dims;
    float slack;         /* how far rounding may stretch a distance in the sketch */
    uint32_t *order;     /* the points, leaf by leaf */
    float *leaves;       /* [leaf][sketch column][place in the leaf] */
    CoarseSketch coarse; /* only with a sketcher */
    KdNode *nodes;
    size_t node_count;
} KdTree;

/* The points must outlive the tree. */
KdTree *kd_tree_new(const Points *points, const Work *work, GError **error);
void kd_tree_free(KdTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KdTree, kd_tree_free)

size_t kd_tree_bytes(const KdTree *tree);

/* A new matrix with the sketch of any points in the tree's space. */
bool kd_tree_sketch(const KdTree *tree, const Points *points, const Work *work, Matrix *sketch,
                    GError **error);
