/* Branch and bound in a k-d tree (Friedman, Bentley and Finkel 1977). Near queries walk the tree as
 * a group, so that each leaf is fetched once for all of them. They walk it twice: first to the
 * leaves that are nearest, which makes their bounds tight, and then to the rest. */
#include "manifold/graph/search.h"

#include "base/memory.h"
#include "manifold/graph/kd_order.h"
#include "manifold/kernels/kernels.h"

#include <math.h>

enum { GROUPS_AT_ONCE = 8, SPARE_SHARE = 16 };
#define LABEL_MIXED (LABEL_HIDDEN - 1)

/* Of a query's squared reach: how far the first walk goes. */
static const float FIRST_SHARE = 0.1F;

typedef struct Query {
    const float *point;
    uint32_t label;
    Ranked cutoff; /* no neighbour has a greater rank */
    Ranked *candidates;
    size_t candidate_count;
    CoarseQuery coarse;
} Query;

typedef struct Walk {
    const KdTree *tree;
    const Search *search;
    const Work *work;
    const GraphKernels *kernels;
    Matrix sketches;
    const uint32_t *query_order;
    const uint32_t *place_labels; /* the points' labels, leaf by leaf */
    const uint32_t *node_labels;  /* the label that all visible points under a node share */
} Walk;

typedef struct Group {
    LeafScan scan;
    CoarseScan coarse_scan;
    QuerySet screened; /* the queries for which the coarse scan will do */
    Query queries[SCAN_QUERIES];
    const Walk *walk;
    QuerySet *scanned; /* by leaf: the queries that the first walk took there */
} Group;

static void set_cutoff(Group *group, size_t query, Ranked cutoff)
{
    const float reach = sqrtf(ranked_value(cutoff)) * 1.0001F + group->walk->tree->slack;
    group->queries[query].cutoff = cutoff;
    const bool is_screened = coarse_limit(&group->walk->tree->coarse, &group->queries[query].coarse,
                                          reach, &group->coarse_scan, query);
    group->scan.reaches[query] =
        reach * reach * (is_screened ? group->walk->tree->coarse.shares[0] : 1);
    group->screened = (group->screened & ~((QuerySet)1 << query)) | (QuerySet)is_screened << query;
}

/* With this many, a query drops some. */
static size_t candidate_limit(const Search *search)
{
    return search->count + search->count / 2;
}

/* Drops all but the nearest candidates, and at most `spare` more. */
static void keep_nearest(Group *group, size_t index, size_t spare)
{
    Query *query = &group->queries[index];
    const size_t wanted = group->walk->search->count;
    if (query->candidate_count < wanted)
        return;
    Ranked cutoff = 0;
    query->candidate_count = group->walk->kernels->keep_lowest(
        query->candidates, query->candidate_count, wanted, wanted + spare, &cutoff);
    set_cutoff(group, index, cutoff);
}

/* The places of a leaf that a query may find. */
static uint64_t open_places(const Walk *walk, const KdNode *leaf, uint64_t places, uint32_t label)
{
    const uint32_t *labels = walk->place_labels;
    places &= UINT64_MAX >> (KD_LEAF_SIZE - (leaf->end - leaf->first));
    for (EACH_BIT(place, labels ? places : 0)) {
        const uint32_t own = labels[leaf->first + place];
        places ^= (uint64_t)(own == LABEL_HIDDEN || own == label) << place;
    }
    return places;
}

/* Puts the true squared distances in place of those in the sketch. */
static void measure_in_full(Group *group, const KdNode *leaf, QuerySet queries)
{
    const KdTree *tree = group->walk->tree;
    const size_t stride = tree->points.matrix.stride;
    const float *points[KD_LEAF_SIZE], *wanted[KD_LEAF_SIZE];
    uint64_t places = 0;
    for (EACH_BIT(i, queries))
        places |= group->scan.within[i];
    for (EACH_BIT(place, places)) {
        points[place] = points_at(&tree->points, tree->order[leaf->first + place]);
        for (size_t col = 0; col < stride; col += CACHE_LINE_BYTES / sizeof(float))
            __builtin_prefetch(points[place] + col);
    }
    for (EACH_BIT(i, queries)) {
        float squared[KD_LEAF_SIZE];
        size_t count = 0;
        for (EACH_BIT(place, group->scan.within[i]))
            wanted[count++] = points[place];
        group->walk->kernels->distances(group->queries[i].point, wanted, count, stride, squared);
        count = 0;
        for (EACH_BIT(place, group->scan.within[i]))
            group->scan.squared[i][place] = squared[count++];
    }
}

static void visit_leaf(Group *group, const KdNode *leaf, QuerySet queries)
{
    const Walk *walk = group->walk;
    const KdTree *tree = walk->tree;
    const QuerySet screened = queries & group->screened;
    queries = walk->kernels->scan_leaf(&group->scan, queries & ~screened,
                                       tree->leaves + leaf->first * tree->sketch_dims);
    if (screened)
        queries |= walk->kernels->screen_leaf(
            &group->coarse_scan, screened, coarse_leaf(&tree->coarse, leaf->first / KD_LEAF_SIZE),
            group->scan.within);
    if (!queries)
        return;
    for (EACH_BIT(i, queries))
        group->scan.within[i] =
            open_places(walk, leaf, group->scan.within[i], group->queries[i].label);
    if (tree->sketcher)
        measure_in_full(group, leaf, queries);
    for (EACH_BIT(i, queries)) {
        Query *query = &group->queries[i];
        const Ranked cutoff = query->cutoff;
        size_t count = query->candidate_count;
        for (EACH_BIT(place, group->scan.within[i])) {
            const Ranked candidate =
                ranked(group->scan.squared[i][place], tree->order[leaf->first + place]);
            query->candidates[count] = candidate;
            count += candidate <= cutoff;
        }
        query->candidate_count = count;
        if (count >= candidate_limit(walk->search))
            keep_nearest(group, i, walk->search->count / SPARE_SHARE);
    }
}

/* Leaves out the queries that may find none of the points under a node. */
static QuerySet admitted(const Group *group, size_t node, QuerySet queries)
{
    const uint32_t label = group->walk->node_labels ? group->walk->node_labels[node] : LABEL_MIXED;
    if (label == LABEL_HIDDEN)
        return 0;
    for (EACH_BIT(i, label == LABEL_MIXED ? 0 : queries))
        queries ^= (QuerySet)(group->queries[i].label == label) << i;
    return queries;
}

INLINE float squared_distance_to_box(const KdNode *node, Vec point)
{
    const Vec gap = point - vec_min(vec_max(point, node->low), node->high);
    return vec_sum(gap * gap);
}

KERNEL static bool is_nearer(const KdNode *node, const KdNode *other, const float *sketch)
{
    const Vec point = vec_load(sketch);
    const Vec gap = 2 * point - node->low - node->high;
    const Vec other_gap = 2 * point - other->low - other->high;
    const float lead = squared_distance_to_box(other, point) - squared_distance_to_box(node, point);
    return lead != 0 ? lead > 0 : vec_sum(gap * gap) <= vec_sum(other_gap * other_gap);
}

/* Those of `queries` that have business under a node within a share of their reach. */
static QuerySet drawn_to(const Group *group, size_t index, QuerySet queries, float share)
{
    const KdNode *node = &group->walk->tree->nodes[index];
    if (queries)
        queries &= group->walk->kernels->near_box(&group->scan, (const float *)&node->low,
                                                  (const float *)&node->high, share);
    return admitted(group, index, queries);
}

static void walk_near(Group *group, size_t index, QuerySet queries)
{
    const KdNode *nodes = group->walk->tree->nodes, *node = &nodes[index];
    queries = drawn_to(group, index, queries, FIRST_SHARE);
    if (!queries || work_is_cancelled(group->walk->work))
        return;
    if (!node->second) {
        visit_leaf(group, node, queries);
        group->scanned[node->first / KD_LEAF_SIZE] = queries;
        return;
    }
    const QuerySet later_half = queries >> SCAN_QUERIES / 2 << SCAN_QUERIES / 2;
    const float *guide = group->scan.queries[__builtin_ctzll(later_half ? later_half : queries)];
    const bool in_order = is_nearer(node + 1, &nodes[node->second], guide);
    walk_near(group, in_order ? index + 1 : node->second, queries);
    walk_near(group, in_order ? node->second : index + 1, queries);
}

/* Several groups go together, so that a leaf is still in the cache for the next. */
static void walk_rest(Group *groups, size_t index, const QuerySet *sets)
{
    const KdNode *node = &groups->walk->tree->nodes[index];
    QuerySet drawn[GROUPS_AT_ONCE], any = 0;
    for (size_t i = 0; i < GROUPS_AT_ONCE; i++) {
        const QuerySet scanned = node->second ? 0 : groups[i].scanned[node->first / KD_LEAF_SIZE];
        drawn[i] = drawn_to(&groups[i], index, sets[i] & ~scanned, 1);
        any |= drawn[i];
        if (drawn[i] && !node->second)
            visit_leaf(&groups[i], node, drawn[i]);
    }
    if (any && node->second && !work_is_cancelled(groups->walk->work)) {
        walk_rest(groups, index + 1, drawn);
        walk_rest(groups, node->second, drawn);
    }
}

static void enlist(Group *group, size_t member, size_t query, Ranked *candidates,
                   int16_t *coarse_values)
{
    const KdTree *tree = group->walk->tree;
    const Search *search = group->walk->search;
    group->queries[member] =
        (Query){.point = points_at(&search->queries, query),
                .label = search->query_labels ? search->query_labels[query] : 0,
                .candidates = candidates};
    group->scan.queries[member] = matrix_row(group->walk->sketches, query);
    for (size_t col = 0; col < VEC_LANES; col++)
        group->scan.leading[col][member] = group->scan.queries[member][col];
    group->coarse_scan.queries[member] = coarse_values;
    if (tree->sketcher)
        group->queries[member].coarse = coarse_query(&tree->coarse, group->scan.queries[member],
                                                     tree->sketch_dims, coarse_values);
    const float limit = search->squared_limits ? search->squared_limits[query] : INFINITY;
    set_cutoff(group, member, ranked(limit, UINT32_MAX));
}

static void search_groups(void *context, size_t first, size_t end)
{
    const Walk *walk = context;
    const Search *search = walk->search;
    const uint32_t *order = walk->query_order + first;
    const size_t capacity = candidate_limit(search) + KD_LEAF_SIZE;
    const size_t leaf_count = walk->tree->points.count / KD_LEAF_SIZE + 1;
    g_autofree Ranked *candidates = array_new(Ranked, (end - first) * capacity);
    const size_t coarse_dims = walk->tree->coarse.dims;
    g_autofree int16_t *coarse_values = array_new(int16_t, (end - first) * coarse_dims);
    g_autofree QuerySet *scanned = g_new0(QuerySet, GROUPS_AT_ONCE * leaf_count);
    g_autofree Group *groups = array_new0(Group, GROUPS_AT_ONCE);
    _Alignas(CACHE_LINE_BYTES) float squared[SCAN_QUERIES][SCAN_POINTS];
    QuerySet sets[GROUPS_AT_ONCE] = {0};
    for (size_t i = 0; i < GROUPS_AT_ONCE; i++) {
        Group *group = &groups[i];
        group->walk = walk;
        group->scanned = scanned + i * leaf_count;
        group->scan.dims = walk->tree->sketch_dims;
        group->scan.squared = squared;
        group->coarse_scan.dims = coarse_dims;
        for (size_t at = i * SCAN_QUERIES; at < MIN((i + 1) * SCAN_QUERIES, end - first); at++) {
            enlist(group, at % SCAN_QUERIES, order[at], candidates + at * capacity,
                   coarse_values + at * coarse_dims);
            sets[i] |= (QuerySet)1 << at % SCAN_QUERIES;
        }
        walk_near(group, 0, sets[i]);
        for (EACH_BIT(member, sets[i]))
            keep_nearest(group, member, search->count / SPARE_SHARE);
    }
    walk_rest(groups, 0, sets);
    for (size_t at = 0; at < end - first && !work_is_cancelled(walk->work); at++) {
        const Query *query = &groups[at / SCAN_QUERIES].queries[at % SCAN_QUERIES];
        keep_nearest(&groups[at / SCAN_QUERIES], at % SCAN_QUERIES, 0);
        search->found(search->context, order[at], query->candidates, query->candidate_count);
    }
}

static uint32_t shared_label(uint32_t a, uint32_t b)
{
    if (a == LABEL_HIDDEN || b == LABEL_HIDDEN)
        return MIN(a, b);
    return a == b ? a : LABEL_MIXED;
}

static uint32_t *label_places(const KdTree *tree, const uint32_t *point_labels)
{
    uint32_t *labels = array_new(uint32_t, tree->points.count);
    for (size_t place = 0; place < tree->points.count; place++)
        labels[place] = point_labels[tree->order[place]];
    return labels;
}

static uint32_t *label_nodes(const KdTree *tree, const uint32_t *place_labels)
{
    uint32_t *labels = array_new0(uint32_t, tree->node_count);
    for (size_t i = tree->node_count; i-- > 0;) {
        const KdNode *node = &tree->nodes[i];
        labels[i] = node->second ? shared_label(labels[i + 1], labels[node->second]) : LABEL_HIDDEN;
        for (size_t place = node->first; !node->second && place < node->end; place++)
            labels[i] = shared_label(labels[i], place_labels[place]);
    }
    return labels;
}

bool search_run(const KdTree *tree, const Search *search, const Work *work, GError **error)
{
    g_auto(Matrix) sketches = {0};
    if (!kd_tree_sketch(tree, &search->queries, work, &sketches, error))
        return false;
    g_autofree uint32_t *order = kd_order(sketches, SCAN_QUERIES);
    g_autofree uint32_t *place_labels =
        search->point_labels ? label_places(tree, search->point_labels) : NULL;
    g_autofree uint32_t *node_labels = place_labels ? label_nodes(tree, place_labels) : NULL;
    Walk walk = {.tree = tree,
                 .search = search,
                 .work = work,
                 .kernels = graph_kernels(),
                 .sketches = sketches,
                 .query_order = order,
                 .place_labels = place_labels,
                 .node_labels = node_labels};
    return work_for_ranges(work, search->queries.count, GROUPS_AT_ONCE * SCAN_QUERIES,
                           search_groups, &walk, error);
}
