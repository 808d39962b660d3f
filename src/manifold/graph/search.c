/* Near queries walk the tree as a group, so that each leaf is fetched once for all of them. */
#include "manifold/graph/search.h"

#include "base/memory.h"
#include "manifold/graph/kd_order.h"

#include <math.h>

enum { GROUP_SIZE = 64, LEAF_VECTORS = KD_LEAF_SIZE / VEC_LANES };
#define LABEL_MIXED (LABEL_HIDDEN - 1)

typedef struct Query {
    const float *point, *sketch;
    uint32_t label;
    float reach;   /* no neighbour has a greater squared distance in the sketch */
    Ranked cutoff; /* nor a greater rank */
    Ranked *candidates;
    size_t candidate_count;
} Query;

typedef struct Walk {
    const KdTree *tree;
    const Search *search;
    const Work *work;
    Matrix sketches;
    const uint32_t *query_order;
    const uint32_t *node_labels; /* the label that all visible points under a node share */
} Walk;

INLINE void set_cutoff(const KdTree *tree, Query *query, Ranked cutoff)
{
    const float reach = sqrtf(ranked_value(cutoff)) * 1.0001F + tree->slack;
    query->cutoff = cutoff;
    query->reach = reach * reach;
}

static void keep_nearest(const Walk *walk, Query *query)
{
    const size_t wanted = walk->search->count;
    if (query->candidate_count < wanted)
        return;
    rank_select(query->candidates, query->candidate_count, wanted - 1);
    query->candidate_count = wanted;
    set_cutoff(walk->tree, query, query->candidates[wanted - 1]);
}

INLINE uint64_t places_within(const Vec *squared, float reach)
{
    const VecMask lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    VecMask halves[2] = {{0}};
    UNROLL
    for (int v = 0; v < LEAF_VECTORS; v++)
        halves[v / 4] |= (squared[v] <= reach) & (lane_bits << (v % 4 * 8));
    return (uint64_t)vec_or(halves[1]) << 32 | vec_or(halves[0]);
}

/* A bit for each point of the leaf that is within reach in the sketch. */
INLINE uint64_t scan_sketches(const float *leaf, size_t dims, const Query *query, float *squared)
{
    Vec sums[LEAF_VECTORS] = {{0}};
    uint64_t within = 1;
    for (size_t col = 0; col < dims && within;) {
        for (const size_t end = MIN(col + 2 * VEC_LANES, dims); col < end; col++) {
            UNROLL
            for (size_t v = 0; v < LEAF_VECTORS; v++) {
                const Vec gap =
                    query->sketch[col] - vec_load(leaf + col * KD_LEAF_SIZE + v * VEC_LANES);
                sums[v] += gap * gap;
            }
        }
        within = places_within(sums, query->reach);
    }
    UNROLL
    for (size_t v = 0; v < LEAF_VECTORS; v++)
        vec_store(squared + v * VEC_LANES, sums[v]);
    return within;
}

INLINE bool is_barred(uint32_t label, const Query *query)
{
    return label == LABEL_HIDDEN || label == query->label;
}

KERNEL static void scan_leaf(const Walk *walk, const KdNode *node, Query *query)
{
    const KdTree *tree = walk->tree;
    const uint32_t *labels = walk->search->point_labels;
    float sketched[KD_LEAF_SIZE];
    uint64_t within = scan_sketches(tree->leaves + node->first * tree->sketch_dims,
                                    tree->sketch_dims, query, sketched);
    within &= UINT64_MAX >> (KD_LEAF_SIZE - (node->end - node->first));
    size_t count = query->candidate_count;
    for (; within; within &= within - 1) {
        const size_t place = (size_t)__builtin_ctzll(within);
        const uint32_t point = tree->order[node->first + place];
        if (labels && is_barred(labels[point], query))
            continue;
        const float squared = tree->sketcher
                                  ? squared_distance(query->point, points_at(&tree->points, point),
                                                     tree->points.matrix.stride)
                                  : sketched[place];
        query->candidates[count] = ranked(squared, point);
        count += query->candidates[count] <= query->cutoff;
    }
    query->candidate_count = count;
    if (count >= 2 * walk->search->count)
        keep_nearest(walk, query);
}

INLINE float squared_distance_to_box(const KdNode *node, const Query *query)
{
    const Vec point = vec_load(query->sketch);
    const Vec gap = point - vec_min(vec_max(point, node->low), node->high);
    return vec_sum(gap * gap);
}

KERNEL static size_t filter_queries(const Walk *walk, size_t node, Query *const *queries,
                                    size_t count, Query **kept)
{
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(*.Assign): the analyzer takes the sum below for any number. */
        kept[kept_count] = queries[i];
        kept_count += (int)(squared_distance_to_box(&walk->tree->nodes[node], queries[i]) <=
                            queries[i]->reach) &
                      !(walk->node_labels && is_barred(walk->node_labels[node], queries[i]));
    }
    return kept_count;
}

KERNEL static bool is_nearer(const KdNode *node, const KdNode *other, const Query *query)
{
    const Vec point = vec_load(query->sketch);
    const Vec gap = 2 * point - node->low - node->high;
    const Vec other_gap = 2 * point - other->low - other->high;
    const float lead = squared_distance_to_box(other, query) - squared_distance_to_box(node, query);
    return lead != 0 ? lead > 0 : vec_sum(gap * gap) <= vec_sum(other_gap * other_gap);
}

static void descend(const Walk *walk, size_t index, Query *const *queries, size_t count)
{
    Query *active[GROUP_SIZE];
    count = filter_queries(walk, index, queries, count, active);
    if (count == 0 || work_is_cancelled(walk->work))
        return;
    const KdNode *node = &walk->tree->nodes[index];
    if (!node->second) {
        for (size_t i = 0; i < count; i++)
            scan_leaf(walk, node, active[i]); /* NOLINT(*CallAndMessage): as in filter_queries */
        return;
    }
    const bool in_order = is_nearer(node + 1, &walk->tree->nodes[node->second], active[count / 2]);
    descend(walk, in_order ? index + 1 : node->second, active, count);
    descend(walk, in_order ? node->second : index + 1, active, count);
}

static void search_group(void *context, size_t first, size_t end)
{
    const Walk *walk = context;
    const Search *search = walk->search;
    const size_t capacity = 2 * search->count + KD_LEAF_SIZE;
    g_autofree Ranked *candidates = array_new(Ranked, GROUP_SIZE * capacity);
    Query queries[GROUP_SIZE], *group[GROUP_SIZE] = {0};
    for (size_t i = 0; i < end - first; i++) {
        const size_t index = walk->query_order[first + i];
        queries[i] = (Query){.point = points_at(&search->queries, index),
                             .sketch = matrix_row(walk->sketches, index),
                             .label = search->query_labels ? search->query_labels[index] : 0,
                             .candidates = candidates + i * capacity};
        const float limit = search->squared_limits ? search->squared_limits[index] : INFINITY;
        set_cutoff(walk->tree, &queries[i], ranked(limit, UINT32_MAX));
        group[i] = &queries[i];
    }
    descend(walk, 0, group, end - first);
    for (size_t i = 0; i < end - first && !work_is_cancelled(walk->work); i++) {
        keep_nearest(walk, &queries[i]);
        search->found(search->context, walk->query_order[first + i], queries[i].candidates,
                      queries[i].candidate_count);
    }
}

static uint32_t shared_label(uint32_t a, uint32_t b)
{
    if (a == LABEL_HIDDEN || b == LABEL_HIDDEN)
        return MIN(a, b);
    return a == b ? a : LABEL_MIXED;
}

static uint32_t *label_nodes(const KdTree *tree, const uint32_t *point_labels)
{
    uint32_t *labels = array_new0(uint32_t, tree->node_count);
    for (size_t i = tree->node_count; i-- > 0;) {
        const KdNode *node = &tree->nodes[i];
        labels[i] = node->second ? shared_label(labels[i + 1], labels[node->second]) : LABEL_HIDDEN;
        for (size_t place = node->first; !node->second && place < node->end; place++)
            labels[i] = shared_label(labels[i], point_labels[tree->order[place]]);
    }
    return labels;
}

bool search_run(const KdTree *tree, const Search *search, const Work *work, GError **error)
{
    g_auto(Matrix) sketches = {0};
    if (!kd_tree_sketch(tree, &search->queries, work, &sketches, error))
        return false;
    g_autofree uint32_t *order = kd_order(sketches, GROUP_SIZE);
    g_autofree uint32_t *node_labels =
        search->point_labels ? label_nodes(tree, search->point_labels) : NULL;
    Walk walk = {tree, search, work, sketches, order, node_labels};
    return work_for_ranges(work, search->queries.count, GROUP_SIZE, search_group, &walk, error);
}
