/* The paths within each tile are found beforehand, by the algorithm of Floyd (1962). */
#include "manifold/graph/geodesic.h"

#include "base/memory.h"
#include "manifold/graph/geodesic_rounding.h"

#include <math.h>

void geodesics_free(Geodesics *geodesics)
{
    g_clear_pointer(&geodesics->tiling, tiling_free);
    adjacency_clear(&geodesics->crossings);
    g_free(geodesics->inner);
    g_free(geodesics->inner_starts);
    g_free(geodesics->departures);
    g_free(geodesics->allowances);
    g_free(geodesics);
}

static void allocate_inner(Geodesics *geodesics, const Graph *graph)
{
    const Tiling *tiling = geodesics->tiling;
    size_t *starts = geodesics->inner_starts = array_new0(size_t, tiling->tile_count + 1);
    for (size_t tile = 0; tile < tiling->tile_count; tile++)
        starts[tile + 1] = starts[tile] + tile_size(tiling, tile) * tile_size(tiling, tile);
    float *inner = geodesics->inner = array_new(float, starts[tiling->tile_count]);
    for (size_t i = 0; !graph->clique_lengths && i < starts[tiling->tile_count]; i++)
        inner[i] = INFINITY;
}

static float *inner_of(const Geodesics *geodesics, size_t tile)
{
    return (float *)geodesics->inner + geodesics->inner_starts[tile];
}

/* Where a node is. */
typedef struct Seat {
    uint32_t place, tile;
} Seat;

/* Counted two places ahead, so that filling leaves each start where it belongs. */
static size_t *count_crossings(const Graph *graph, const Seat *seats)
{
    size_t *starts = array_new0(size_t, graph->node_count + 2);
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const Seat from = seats[edge->from], to = seats[edge->to];
        if (from.tile != to.tile) {
            starts[from.place + 2]++;
            starts[to.place + 2]++;
        }
    }
    for (size_t place = 2; place < graph->node_count + 2; place++)
        starts[place] += starts[place - 1];
    return starts;
}

/* Each edge goes straight into a tile's matrix or among the crossings: a list of those for
 * adjacency_of would be the third copy of a large graph. */
static void sort_edges(Geodesics *geodesics, const Graph *graph)
{
    const Tiling *tiling = geodesics->tiling;
    g_autofree Seat *seats = array_new(Seat, graph->node_count);
    for (uint32_t place = 0; place < graph->node_count; place++)
        seats[tiling->nodes[place]] = (Seat){place, tiling->tiles[place]};
    size_t *starts = count_crossings(graph, seats);
    Arc *arcs = array_new(Arc, starts[graph->node_count + 1]);
    geodesics->crossings = (Adjacency){starts, arcs};
    for (size_t i = 0; i < graph->edge_count; i++) {
        const Edge edge = graph->edges[i];
        const Seat from = seats[edge.from], to = seats[edge.to];
        if (from.tile != to.tile) {
            arcs[starts[from.place + 1]++] = (Arc){to.place, edge.length};
            arcs[starts[to.place + 1]++] = (Arc){from.place, edge.length};
            continue;
        }
        const size_t first = tiling->starts[from.tile], size = tile_size(tiling, from.tile);
        float *inner = inner_of(geodesics, from.tile);
        float *forth = &inner[(from.place - first) * size + (to.place - first)];
        inner[(to.place - first) * size + (from.place - first)] = *forth = MIN(*forth, edge.length);
    }
}

typedef struct Closure {
    const Geodesics *geodesics;
    const Graph *graph;
} Closure;

INLINE void floyd_warshall(float *inner, size_t size)
{
    for (size_t via = 0; via < size; via++) {
        for (size_t from = 0; from < size; from++) {
            const float *onward = inner + via * size, step = inner[from * size + via];
            float *row = inner + from * size;
            const size_t reached = step < INFINITY ? size : 0;
#pragma omp simd
            for (size_t to = 0; to < reached; to++)
                row[to] = MIN(step + onward[to], row[to]);
        }
    }
}

/* The diagonal is still infinite here. Any allowances are right; these make the bound tight for a
 * node that is far from all the others. */
INLINE void bound_paths(const float *inner, size_t size, float *departures, float *allowances)
{
    float most = 0;
    for (size_t to = 0; to < size; to++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t from = 0; from < size; from++)
            sum += inner[to * size + from] < INFINITY ? inner[to * size + from] : 0;
        allowances[to] = sum / (float)size;
        most = MAX(most, allowances[to]);
    }
    for (size_t to = 0; to < size; to++)
        allowances[to] = most - allowances[to];
    for (size_t from = 0; from < size; from++) {
        float least = INFINITY;
#pragma omp simd reduction(min : least)
        for (size_t to = 0; to < size; to++)
            least = MIN(inner[from * size + to] + allowances[to], least);
        departures[from] = least;
    }
}

KERNEL static void close_tiles(void *context, size_t first, size_t end)
{
    const Closure *job = context;
    const Geodesics *geodesics = job->geodesics;
    const Graph *graph = job->graph;
    for (size_t tile = first; tile < end; tile++) {
        const size_t size = tile_size(geodesics->tiling, tile),
                     place = geodesics->tiling->starts[tile];
        float *inner = inner_of(geodesics, tile);
        if (graph->clique_lengths)
            graph->clique_lengths(graph->clique_context, geodesics->tiling->nodes + place, size,
                                  inner);
        size_t missing = 0;
        for (size_t i = 0; i < size * size; i++)
            missing += inner[i] == INFINITY;
        /* In a metric graph a clique's edges are already its shortest paths. */
        if (missing != size || !graph->is_metric)
            floyd_warshall(inner, size);
        for (size_t i = 0; i < size; i++)
            inner[i * size + i] = INFINITY;
        bound_paths(inner, size, (float *)geodesics->departures + place,
                    (float *)geodesics->allowances + place);
    }
}

Geodesics *geodesics_new(const Graph *graph, const Work *work, GError **error)
{
    g_autoptr(Geodesics) geodesics = g_new0(Geodesics, 1);
    geodesics->node_count = graph->node_count;
    geodesics->tiling = tiling_new(graph, work, error);
    if (!geodesics->tiling || !work_continues(work, error))
        return NULL;
    allocate_inner(geodesics, graph);
    sort_edges(geodesics, graph);
    geodesics->departures = array_new(float, graph->node_count);
    geodesics->allowances = array_new(float, graph->node_count);
    Closure job = {geodesics, graph};
    const Work quiet = work_quietly(work);
    if (!work_for_ranges(&quiet, geodesics->tiling->tile_count, 16, close_tiles, &job, error))
        return NULL;
    geodesics_round(geodesics);
    return g_steal_pointer(&geodesics);
}
