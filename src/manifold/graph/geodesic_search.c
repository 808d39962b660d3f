/* Each node carries its distances from 32 sources as vector lanes. Tiles are settled nearest first,
 * as Dijkstra (1959) settles nodes, and again whenever a distance in them falls.
 *
 * In a graph with many crossings and short paths nearly every node changes several times whatever
 * the order. There it begins with sweeps as in Bellman (1958), in which each node only reads its
 * neighbours. */
#include "manifold/graph/geodesic.h"

#include "base/memory.h"
#include "manifold/kernels/kernels.h"

#include <math.h>

/* Sweeps need this many crossings a node and no greater span. They go on while over a third of the
 * nodes change. */
enum { SWEEP_LEAST_CROSSINGS = 16, SWEEP_MOST_SPAN = 32, SWEEP_SHARE = 3, MOST_SWEEPS = 8 };

static TiledGraph tiled_graph(const Geodesics *geodesics)
{
    return (TiledGraph){.is_rounded = geodesics->unit > 0,
                        .tile_starts = geodesics->tiling->starts,
                        .tiles = geodesics->tiling->tiles,
                        .crossing_starts = geodesics->crossings.starts,
                        .crossings = geodesics->crossings.arcs,
                        .inner_starts = geodesics->inner_starts,
                        .inner = geodesics->inner,
                        .departures = geodesics->departures,
                        .allowances = geodesics->allowances};
}

KERNEL static void fill_with_infinity(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = INFINITY;
}

static size_t count_fallen(const LaneSet *fallen, size_t count)
{
    size_t changed = 0;
    for (size_t i = 0; i < count; i++)
        changed += fallen[i] != 0;
    return changed;
}

/* Goes outwards from the sources, and queues what the last sweep changed. */
static void sweep(PathSearch *search, const Tiling *tiling, size_t home, const Work *work)
{
    const GraphKernels *fastest = graph_kernels();
    const size_t tile_count = tiling->tile_count, node_count = tiling->starts[tile_count];
    g_autofree Ranked *order = array_new(Ranked, tile_count);
    for (size_t tile = 0; tile < tile_count; tile++)
        order[tile] = ranked(fabsf((float)tile - (float)home), tile);
    for (size_t pass = 0; pass < MOST_SWEEPS; pass++) {
        if (pass > 0)
            memset(search->fallen, 0, node_count * sizeof(LaneSet));
        rank_sort(order, tile_count);
        for (size_t i = 0; i < tile_count && !work_is_cancelled(work); i++)
            order[i] =
                ranked(fastest->gather(search, ranked_index(order[i])), ranked_index(order[i]));
        if (SWEEP_SHARE * count_fallen(search->fallen, node_count) < node_count)
            break;
    }
    for (size_t i = 0; i < tile_count; i++) {
        const size_t tile = ranked_index(order[i]);
        if (count_fallen(search->fallen + tiling->starts[tile], tile_size(tiling, tile)) > 0)
            path_search_enqueue(search, tile, MIN(ranked_value(order[i]), G_MAXFLOAT));
    }
}

void geodesics_search(const Geodesics *geodesics, const uint32_t *sources, size_t source_count,
                      const Work *work, void *distances)
{
    const Tiling *tiling = geodesics->tiling;
    const GraphKernels *fastest = graph_kernels();
    g_autofree LaneSet *fallen = array_new0(LaneSet, geodesics->node_count);
    g_autofree float *turns = array_new(float, tiling->tile_count);
    g_autofree uint32_t *listed = array_new(uint32_t, geodesics->node_count);
    PathSearch search = {.graph = tiled_graph(geodesics),
                         .distances = distances,
                         .fallen = fallen,
                         .turns = turns,
                         .listed = listed};
    fill_with_infinity(turns, tiling->tile_count);
    const size_t width = geodesics_length_bytes(geodesics);
    if (search.graph.is_rounded)
        memset(distances, UINT8_MAX, geodesics->node_count * GEODESIC_LANES * width);
    else
        fill_with_infinity(distances, geodesics->node_count * GEODESIC_LANES);
    const bool sweeps =
        tiling->span <= SWEEP_MOST_SPAN && geodesics->crossings.starts[geodesics->node_count] >=
                                               SWEEP_LEAST_CROSSINGS * geodesics->node_count;
    for (size_t lane = 0; lane < GEODESIC_LANES; lane++) {
        const uint32_t source = sources[MIN(lane, source_count - 1)];
        memset((char *)distances + (source * GEODESIC_LANES + lane) * width, 0, width);
        fallen[source] |= (LaneSet)1 << lane;
        if (!sweeps)
            path_search_enqueue(&search, tiling->tiles[source], 0);
    }
    if (sweeps)
        sweep(&search, tiling, tiling->tiles[sources[source_count / 2]], work);
    while (search.queue.count > 0 && !work_is_cancelled(work)) {
        const Ranked next = rank_pop(&search.queue);
        const size_t tile = ranked_index(next);
        if (turns[tile] == ranked_value(next)) {
            turns[tile] = INFINITY;
            fastest->settle(&search, tile);
        }
    }
    g_free(search.queue.items);
}
