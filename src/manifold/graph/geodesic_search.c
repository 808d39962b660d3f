/* Each node carries its distances from 16 sources as vector lanes. Tiles are settled nearest first,
 * as Dijkstra settles nodes, and again whenever a distance in them falls. Inside a tile all paths
 * are known, so one dense min-plus product does it; then the changed nodes relax their crossings.
 *
 * A tile's turn goes by the farthest of its changed lanes. The lanes then travel together, and a
 * node is relaxed about twice, where going by the nearest takes four times and plain sweeps five.
 */
#include "manifold/graph/geodesic.h"

#include "base/memory.h"

#include <math.h>

enum { TARGETS_AT_ONCE = 6, FLOATS_PER_CACHE_LINE = 16 };

typedef struct Lanes {
    Vec low, high;
} Lanes;

typedef uint16_t LaneSet;

typedef struct Search {
    const Geodesics *geodesics;
    Lanes *distances;
    LaneSet *fallen; /* by place: the lanes that fell since the node last relaxed its crossings */
    float *turns;    /* by tile: its key in the queue, or INFINITY */
    RankHeap queue;
    uint32_t *listed; /* some nodes of the tile in hand */
} Search;

INLINE Lanes lanes_all(float value)
{
    return (Lanes){vec_all(value), vec_all(value)};
}

INLINE Lanes lanes_plus(Lanes a, float length)
{
    return (Lanes){a.low + length, a.high + length};
}

INLINE Lanes lanes_min(Lanes a, Lanes b)
{
    return (Lanes){vec_min(a.low, b.low), vec_min(a.high, b.high)};
}

INLINE LaneSet lanes_below(Lanes a, Lanes b)
{
    const VecMask bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return (LaneSet)vec_or(((a.low < b.low) & bits) | ((a.high < b.high) & bits << VEC_LANES));
}

/* The tile in hand. */
typedef struct Tile {
    size_t first, size;
    Lanes *distances;
    LaneSet *fallen;
    const float *inner;
} Tile;

/* Lists the changed nodes that might bring another node of the tile nearer. */
INLINE size_t list_useful(const Search *search, const Tile *tile)
{
    const float *arrivals = search->geodesics->arrivals + tile->first;
    const float *departures = search->geodesics->departures + tile->first;
    Lanes ceiling = lanes_all(-INFINITY);
    for (size_t i = 0; i < tile->size; i++) {
        const Lanes slack = lanes_plus(tile->distances[i], -arrivals[i]);
        ceiling = (Lanes){vec_max(ceiling.low, slack.low), vec_max(ceiling.high, slack.high)};
    }
    size_t count = 0;
    for (uint32_t i = 0; i < tile->size; i++) {
        search->listed[count] = i;
        count += (lanes_below(lanes_plus(tile->distances[i], departures[i]), ceiling) &
                  tile->fallen[i]) != 0;
    }
    return count;
}

INLINE void relax_targets(const Tile *tile, const uint32_t *sources, size_t count, size_t first,
                          size_t width)
{
    Lanes targets[TARGETS_AT_ONCE];
    UNROLL
    for (size_t j = 0; j < width; j++)
        targets[j] = tile->distances[first + j];
    for (size_t i = 0; i < count; i++) {
        const Lanes source = tile->distances[sources[i]];
        const float *lengths = tile->inner + sources[i] * tile->size + first;
        UNROLL
        for (size_t j = 0; j < width; j++)
            targets[j] = lanes_min(targets[j], lanes_plus(source, lengths[j]));
    }
    UNROLL
    for (size_t j = 0; j < width; j++) {
        tile->fallen[first + j] |= lanes_below(targets[j], tile->distances[first + j]);
        tile->distances[first + j] = targets[j];
    }
}

INLINE void relax_inside(const Tile *tile, const uint32_t *sources, size_t count)
{
    for (size_t col = 0; col < tile->size; col += FLOATS_PER_CACHE_LINE) {
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(tile->inner + sources[i] * tile->size + col);
    }
    size_t first = 0;
    for (; first + TARGETS_AT_ONCE <= tile->size; first += TARGETS_AT_ONCE)
        relax_targets(tile, sources, count, first, TARGETS_AT_ONCE);
    for (; first + 2 <= tile->size; first += 2)
        relax_targets(tile, sources, count, first, 2);
    if (first < tile->size)
        relax_targets(tile, sources, count, first, 1);
}

/* Lists the changed nodes, and returns the turn of the tiles that they will change. */
INLINE float list_changed(const Search *search, const Tile *tile, size_t *count)
{
    LaneSet fallen = 0;
    *count = 0;
    for (uint32_t i = 0; i < tile->size; i++) {
        search->listed[*count] = i;
        *count += tile->fallen[i] != 0;
        fallen |= tile->fallen[i];
        tile->fallen[i] = 0;
    }
    Lanes nearest = lanes_all(INFINITY);
    for (size_t i = 0; i < *count; i++)
        nearest = lanes_min(nearest, tile->distances[search->listed[i]]);
    const VecMask bits = {1, 2, 4, 8, 16, 32, 64, 128};
    const Vec low = (Vec)((VecMask)nearest.low & ((bits & fallen) != 0));
    const Vec high = (Vec)((VecMask)nearest.high & ((bits << VEC_LANES & fallen) != 0));
    return -vec_least(-vec_max(low, high));
}

static void enqueue(Search *search, size_t tile, float turn)
{
    search->turns[tile] = turn;
    rank_push(&search->queue, ranked(turn, tile));
}

INLINE void relax_crossings(Search *search, size_t place, float turn)
{
    const Adjacency *crossings = &search->geodesics->crossings;
    const uint32_t *tiles = search->geodesics->tiling->tiles;
    Lanes *distances = search->distances;
    LaneSet *all_fallen = search->fallen;
    const float *turns = search->turns;
    const Lanes source = distances[place];
    const Arc *end = crossings->arcs + crossings->starts[place + 1];
    for (const Arc *next = crossings->arcs + crossings->starts[place]; next < end; next++) {
        const Arc arc = *next;
        const Lanes old = distances[arc.to], offered = lanes_plus(source, arc.length);
        const LaneSet fallen = lanes_below(offered, old);
        if (!fallen)
            continue;
        distances[arc.to] = lanes_min(old, offered);
        all_fallen[arc.to] |= fallen;
        if (turn < turns[tiles[arc.to]])
            enqueue(search, tiles[arc.to], turn);
    }
}

KERNEL static void settle(Search *search, size_t index)
{
    const Geodesics *geodesics = search->geodesics;
    const size_t first = geodesics->tiling->starts[index];
    const Tile tile = {first, tile_size(geodesics->tiling, index), search->distances + first,
                       search->fallen + first, geodesics->inner + geodesics->inner_starts[index]};
    size_t count = list_useful(search, &tile);
    if (count > 0)
        relax_inside(&tile, search->listed, count);
    const float turn = list_changed(search, &tile, &count);
    for (size_t i = 0; i < count; i++)
        relax_crossings(search, first + search->listed[i], turn);
}

KERNEL static void fill_with_infinity(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = INFINITY;
}

void geodesics_search(const Geodesics *geodesics, const uint32_t *sources, size_t source_count,
                      const Work *work, float *distances)
{
    const Tiling *tiling = geodesics->tiling;
    g_autofree LaneSet *fallen = array_new0(LaneSet, geodesics->node_count);
    g_autofree float *turns = array_new(float, tiling->tile_count);
    g_autofree uint32_t *listed = array_new(uint32_t, geodesics->node_count);
    Search search = {geodesics, (Lanes *)distances, fallen, turns, {0}, listed};
    fill_with_infinity(distances, geodesics->node_count * GEODESIC_LANES);
    fill_with_infinity(turns, tiling->tile_count);
    for (size_t lane = 0; lane < GEODESIC_LANES; lane++) {
        const uint32_t source = sources[MIN(lane, source_count - 1)];
        distances[source * GEODESIC_LANES + lane] = 0;
        fallen[source] |= (LaneSet)(1 << lane);
        if (turns[tiling->tiles[source]] > 0)
            enqueue(&search, tiling->tiles[source], 0);
    }
    while (search.queue.count > 0 && !work_is_cancelled(work)) {
        const Ranked next = rank_pop(&search.queue);
        const size_t tile = ranked_index(next);
        if (turns[tile] == ranked_value(next)) {
            turns[tile] = INFINITY;
            settle(&search, tile);
        }
    }
    g_free(search.queue.items);
}
