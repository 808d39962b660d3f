/* Boruvka's algorithm. The neighbour lists settle most edges; only a point whose whole list lies in
 * its own component, and that might still have the shortest edge, needs a search. */
#include "manifold/graph/join.h"

#include "base/memory.h"

#include <math.h>

typedef struct Bridge {
    float squared;
    uint32_t low, high;
} Bridge;

typedef struct Round {
    const Neighbours *neighbours;
    const Points *points;
    const uint32_t *nodes; /* for each row of the matrix */
    uint32_t *labels;      /* for each row: its component, or LABEL_HIDDEN */
    Bridge *shortest;      /* for each component, at its lowest node */
    uint32_t *cursors;     /* for each node: where its list first leaves its component */
} Round;

/* A total order, so that equal lengths never close a cycle. */
static bool is_shorter(Bridge a, Bridge b)
{
    if (a.squared != b.squared)
        return a.squared < b.squared;
    return a.low != b.low ? a.low < b.low : a.high < b.high;
}

static void offer(const Round *round, size_t row, Ranked other)
{
    const uint32_t from = round->nodes[row], to = round->nodes[ranked_index(other)];
    const Bridge edge = {ranked_value(other), MIN(from, to), MAX(from, to)};
    Bridge *shortest = &round->shortest[round->labels[row]];
    if (is_shorter(edge, *shortest))
        *shortest = edge;
}

static void offer_listed(const Round *round, size_t node)
{
    const size_t row = points_row(round->points, node), listed = round->neighbours->listed;
    const Ranked *list = round->neighbours->lists + row * listed;
    for (uint32_t *cursor = &round->cursors[node]; *cursor < listed; ++*cursor) {
        const uint32_t label = round->labels[ranked_index(list[*cursor])];
        if (label != LABEL_HIDDEN && label != round->labels[row]) {
            offer(round, row, list[*cursor]);
            return;
        }
    }
}

static void store_nearest(void *context, size_t query, Ranked *found, size_t count)
{
    Ranked *nearest = context;
    nearest[query] = count ? found[0] : UINT64_MAX;
}

static void offer_from_table(const Round *round, size_t row)
{
    const float *distances = points_at(round->points, row);
    for (size_t other = 0; other < round->points->count; other++) {
        if (round->labels[other] != round->labels[row])
            offer(round, row, ranked(distances[other] * distances[other], other));
    }
}

static bool offer_searched(const Round *round, const Work *work, GError **error)
{
    const Neighbours *neighbours = round->neighbours;
    const size_t node_count = round->points->count;
    g_autofree uint32_t *rows = array_new(uint32_t, node_count);
    g_autofree uint32_t *labels = array_new(uint32_t, node_count);
    g_autofree float *limits = array_new(float, node_count);
    size_t count = 0;
    for (size_t node = 0; node < node_count; node++) {
        const size_t row = points_row(round->points, node);
        rows[count] = (uint32_t)row;
        labels[count] = round->labels[row];
        limits[count] = round->shortest[round->labels[row]].squared;
        count +=
            round->cursors[node] == neighbours->listed &&
            ranked_value(neighbours->lists[(row + 1) * neighbours->listed - 1]) <= limits[count];
    }
    if (!neighbours->tree) {
        for (size_t i = 0; i < count && !work_is_cancelled(work); i++)
            offer_from_table(round, rows[i]);
        return work_continues(work, error);
    }
    g_autofree Ranked *nearest = array_new(Ranked, count);
    const Search search = {{round->points->matrix, rows, count},
                           1,
                           round->labels,
                           labels,
                           limits,
                           store_nearest,
                           nearest};
    if (count > 0 && !search_run(neighbours->tree, &search, work, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (nearest[i] != UINT64_MAX)
            offer(round, rows[i], nearest[i]);
    }
    return work_continues(work, error);
}

bool graph_join(Graph *graph, Components *components, const Neighbours *neighbours,
                const Points *points, const Work *work, GError **error)
{
    g_autofree uint32_t *nodes = neighbours_subset_indexes(neighbours, points);
    g_autofree uint32_t *labels = neighbours_subset_indexes(neighbours, points);
    g_autofree Bridge *shortest = array_new(Bridge, points->count);
    g_autofree uint32_t *cursors = array_new0(uint32_t, points->count);
    const Round round = {neighbours, points, nodes, labels, shortest, cursors};
    while (components->count > 1) {
        for (uint32_t node = 0; node < points->count; node++) {
            labels[points_row(points, node)] = components_find(components, node);
            shortest[node] = (Bridge){INFINITY, UINT32_MAX, UINT32_MAX};
        }
        for (size_t node = 0; node < points->count; node++)
            offer_listed(&round, node);
        if (!offer_searched(&round, work, error))
            return false;
        for (size_t node = 0; node < points->count; node++) {
            const Bridge edge = shortest[node];
            if (edge.low != UINT32_MAX && components_unite(components, edge.low, edge.high))
                graph_add(graph, edge.low, edge.high, sqrtf(edge.squared));
        }
    }
    return true;
}
