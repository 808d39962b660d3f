#include "manifold/graph/kd_tree.h"

#include "base/memory.h"
#include "manifold/graph/kd_order.h"

#include <math.h>
#include <string.h>

enum { LEAST_SKETCH_DIMS = 64, MOST_SKETCH_DIMS = 256 };

/* The share of the variance that a sketch should hold. */
static const double SKETCH_SHARE = 0.995;

void kd_tree_free(KdTree *tree)
{
    g_clear_pointer(&tree->sketcher, pca_free);
    g_free(tree->order);
    g_free(tree->leaves);
    g_free(tree->coarse.leaves);
    g_free(tree->nodes);
    g_free(tree);
}

size_t kd_tree_bytes(const KdTree *tree)
{
    return tree->points.count *
           ((tree->sketch_dims + 4) * sizeof(float) + tree->coarse.dims * sizeof(int16_t));
}

/* The tree's own points were sketched when it was made. */
static Matrix sketch_from_leaves(const KdTree *tree)
{
    const Matrix sketch = matrix_new(tree->points.count, tree->sketch_dims);
    for (size_t place = 0; place < sketch.rows; place++) {
        const size_t slot = place % KD_LEAF_SIZE;
        const float *leaf = tree->leaves + (place - slot) * sketch.cols;
        for (size_t col = 0; col < sketch.cols; col++)
            matrix_row(sketch, tree->order[place])[col] = leaf[col * KD_LEAF_SIZE + slot];
    }
    return sketch;
}

bool kd_tree_sketch(const KdTree *tree, const Points *points, const Work *work, Matrix *sketch,
                    GError **error)
{
    if (tree->leaves && points->matrix.data == tree->points.matrix.data &&
        points->rows == tree->points.rows && points->count == tree->points.count) {
        *sketch = sketch_from_leaves(tree);
        return true;
    }
    if (tree->sketcher)
        return pca_project(tree->sketcher, points, work, sketch, error);
    *sketch = matrix_new_unset(points->count, points->matrix.cols);
    for (size_t i = 0; i < points->count; i++)
        memcpy(matrix_row(*sketch, i), points_at(points, i), sketch->stride * sizeof(float));
    return true;
}

/* Any orthonormal axes give exact searches, so a sample of the points will do. */
static Pca *fit_sketcher(const Points *points, const Work *work, GError **error)
{
    Pca *pca = pca_fit_to_sample(points, MOST_SKETCH_DIMS, work, error);
    if (!pca)
        return NULL;
    size_t dims = 0;
    for (double held = 0; dims < pca->axes.vectors.rows &&
                          (dims < LEAST_SKETCH_DIMS || held < SKETCH_SHARE * pca->total_variance);
         dims++)
        held += pca->axes.values[dims];
    pca->axes.vectors.rows = dims;
    return pca;
}

static void fill_leaf(const KdTree *tree, Matrix sketch, KdNode *node)
{
    float *leaf = tree->leaves + node->first * tree->sketch_dims;
    node->low = vec_all(INFINITY);
    node->high = vec_all(-INFINITY);
    for (size_t place = 0; place < KD_LEAF_SIZE; place++) {
        /* The last leaf is padded with its last point, which searches mask out. */
        const float *point =
            matrix_row(sketch, tree->order[MIN(node->first + place, node->end - 1)]);
        node->low = vec_min(node->low, vec_load(point));
        node->high = vec_max(node->high, vec_load(point));
        for (size_t col = 0; col < tree->sketch_dims; col++)
            leaf[col * KD_LEAF_SIZE + place] = point[col];
    }
}

static void add_node(KdTree *tree, Matrix sketch, size_t first, size_t end)
{
    KdNode *node = &tree->nodes[tree->node_count++];
    *node = (KdNode){.first = (uint32_t)first, .end = (uint32_t)end};
    if (end - first <= KD_LEAF_SIZE) {
        fill_leaf(tree, sketch, node);
        return;
    }
    const size_t middle = first + kd_split(end - first, KD_LEAF_SIZE);
    add_node(tree, sketch, first, middle);
    node->second = (uint32_t)tree->node_count;
    add_node(tree, sketch, middle, end);
    node->low = vec_min(node[1].low, tree->nodes[node->second].low);
    node->high = vec_max(node[1].high, tree->nodes[node->second].high);
}

KdTree *kd_tree_new(const Points *points, const Work *work, GError **error)
{
    g_autoptr(KdTree) tree = g_new0(KdTree, 1);
    tree->points = *points;
    if (points->matrix.cols > 3 * VEC_LANES) {
        tree->sketcher = fit_sketcher(points, work, error);
        if (!tree->sketcher)
            return NULL;
    }
    g_auto(Matrix) sketch = {0};
    if (!kd_tree_sketch(tree, points, work, &sketch, error))
        return NULL;
    const size_t places = round_up(points->count, KD_LEAF_SIZE);
    tree->sketch_dims = sketch.cols;
    tree->order = kd_order(sketch, KD_LEAF_SIZE);
    tree->leaves = array_new(float, places * tree->sketch_dims);
    tree->nodes = array_new(KdNode, 2 * places / KD_LEAF_SIZE);
    add_node(tree, sketch, 0, points->count);
    if (tree->sketcher) {
        const Vec extent = tree->nodes[0].high - tree->nodes[0].low;
        tree->slack = 1e-5F * sqrtf(vec_sum(extent * extent));
        tree->coarse = coarse_sketch_new(sketch, tree->order);
    }
    return g_steal_pointer(&tree);
}
