/* The kernel of the search for shortest paths. Inside a tile all paths are known, so one dense
 * min-plus product settles it; then the changed nodes relax their crossings.
 *
 * `rounded` is a constant wherever it is passed, so that each kind of distance gets its
 * own code. */
#pragma once

#include "base/kernels/wide.h"
#include "manifold/kernels/kernels.h"

#define MOST_PARTS (PATH_LANES / WIDE_LANES)
#define PARTS(rounded) ((rounded) ? MOST_PARTS / 2 : MOST_PARTS)
#define ARCS_AHEAD ((size_t)256)

/* A node's distances from all sources. Rounded ones fill half of it. */
typedef struct Lanes {
    WideBits parts[MOST_PARTS];
} Lanes;

WIDE_INLINE Lanes lanes_load(const WideBits *distances, size_t node, bool rounded)
{
    Lanes lanes = {0};
    EACH (i, PARTS(rounded))
        lanes.parts[i] = distances[node * PARTS(rounded) + i];
    return lanes;
}

WIDE_INLINE void lanes_store(WideBits *distances, size_t node, Lanes lanes, bool rounded)
{
    EACH (i, PARTS(rounded))
        distances[node * PARTS(rounded) + i] = lanes.parts[i];
}

/* Adds lengths[index], a float or a count, to every lane. */
WIDE_INLINE Lanes lanes_plus(Lanes a, const void *lengths, size_t index, bool rounded)
{
    EACH (i, PARTS(rounded)) {
        if (rounded)
            a.parts[i] = (WideBits)words_add((Words)a.parts[i],
                                             (Words){0} + ((const LengthCount *)lengths)[index]);
        else
            a.parts[i] = (WideBits)((Wide)a.parts[i] + ((const float *)lengths)[index]);
    }
    return a;
}

WIDE_INLINE Lanes lanes_min(Lanes a, Lanes b, bool rounded)
{
    EACH (i, PARTS(rounded))
        a.parts[i] = rounded ? (WideBits)words_min((Words)a.parts[i], (Words)b.parts[i])
                             : (WideBits)wide_min((Wide)a.parts[i], (Wide)b.parts[i]);
    return a;
}

WIDE_INLINE Lanes lanes_max(Lanes a, Lanes b, bool rounded)
{
    EACH (i, PARTS(rounded))
        a.parts[i] = rounded ? (WideBits)words_max((Words)a.parts[i], (Words)b.parts[i])
                             : (WideBits)wide_max((Wide)a.parts[i], (Wide)b.parts[i]);
    return a;
}

WIDE_INLINE LaneSet lanes_at_most(Lanes a, Lanes b, bool rounded)
{
    LaneSet set = 0;
    EACH (i, PARTS(rounded)) {
        const LaneSet part = rounded ? words_at_most((Words)a.parts[i], (Words)b.parts[i])
                                     : wide_at_most((Wide)a.parts[i], (Wide)b.parts[i]);
        set |= part << (i * PATH_LANES / PARTS(rounded));
    }
    return set;
}

/* The tile in hand. */
typedef struct NodeTile {
    size_t first, size;
    WideBits *distances;
    LaneSet *fallen;
    const char *inner;
    uint32_t *listed;
} NodeTile;

/* Lists the changed nodes that might bring another node of the tile nearer. */
WIDE_INLINE size_t list_useful(const TiledGraph *graph, NodeTile tile, bool rounded)
{
    Lanes ceiling = {0};
    for (size_t i = 0; i < tile.size; i++) {
        const Lanes own = lanes_load(tile.distances, i, rounded);
        ceiling = lanes_max(ceiling, lanes_plus(own, graph->allowances, tile.first + i, rounded),
                            rounded);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < tile.size; i++) {
        const Lanes least = lanes_plus(lanes_load(tile.distances, i, rounded), graph->departures,
                                       tile.first + i, rounded);
        tile.listed[count] = i;
        count += (lanes_at_most(least, ceiling, rounded) & tile.fallen[i]) != 0;
    }
    return count;
}

WIDE_INLINE void relax_targets(NodeTile tile, size_t count, size_t first, size_t width,
                               bool rounded)
{
    Lanes targets[8];
    EACH (j, width)
        targets[j] = lanes_load(tile.distances, first + j, rounded);
    for (size_t i = 0; i < count; i++) {
        const Lanes source = lanes_load(tile.distances, tile.listed[i], rounded);
        const char *lengths =
            tile.inner + (tile.listed[i] * tile.size + first) * LENGTH_BYTES(rounded);
        __builtin_prefetch(lengths + CACHE_LINE_BYTES);
        EACH (j, width)
            targets[j] = lanes_min(targets[j], lanes_plus(source, lengths, j, rounded), rounded);
    }
    EACH (j, width) {
        const Lanes old = lanes_load(tile.distances, first + j, rounded);
        tile.fallen[first + j] |= ~lanes_at_most(old, targets[j], rounded);
        lanes_store(tile.distances, first + j, targets[j], rounded);
    }
}

WIDE_INLINE void relax_inside(NodeTile tile, size_t count, bool rounded)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(tile.inner + tile.listed[i] * tile.size * LENGTH_BYTES(rounded));
    const size_t width = 8 / PARTS(rounded);
    size_t first = 0;
    for (; first + width <= tile.size; first += width)
        relax_targets(tile, count, first, width, rounded);
    /* Relaxing a node again does no harm, so the last few go with some of those before. */
    if (first > 0 && first < tile.size)
        relax_targets(tile, count, tile.size - width, width, rounded);
    for (size_t lone = 0; first == 0 && lone < tile.size; lone++)
        relax_targets(tile, count, lone, 1, rounded);
}

WIDE_INLINE float lanes_mean(Lanes lanes, LaneSet chosen, bool rounded)
{
    union {
        WideBits parts[MOST_PARTS];
        uint16_t counts[PATH_LANES];
        float lengths[PATH_LANES];
    } stored;
    lanes_store(stored.parts, 0, lanes, rounded);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (uint32_t lane = 0; lane < PATH_LANES; lane++) {
        const float distance = rounded ? (float)stored.counts[lane] : stored.lengths[lane];
        sum += chosen >> lane & 1 ? distance : 0;
    }
    return sum / (float)__builtin_popcount(chosen);
}

/* Lists the changed nodes, of which there are some, and returns the turn of the tiles that they
 * will change. Going by the mean of the changed lanes keeps the lanes together. */
WIDE_INLINE float list_changed(NodeTile tile, size_t *count, bool rounded)
{
    LaneSet fallen = 0;
    size_t listed = 0;
    for (uint32_t i = 0; i < tile.size; i++) {
        tile.listed[listed] = i;
        listed += tile.fallen[i] != 0;
        fallen |= tile.fallen[i];
        tile.fallen[i] = 0;
    }
    *count = listed;
    Lanes nearest = lanes_load(tile.distances, tile.listed[0], rounded);
    for (size_t i = 1; i < listed; i++)
        nearest = lanes_min(nearest, lanes_load(tile.distances, tile.listed[i], rounded), rounded);
    return lanes_mean(nearest, fallen, rounded);
}

/* Which arcs bring a node nearer is hard to foresee, so all are treated alike. */
WIDE_INLINE void relax_crossings(PathSearch *search, size_t node, float turn, bool rounded)
{
    WideBits *distances = search->distances;
    LaneSet *all_fallen = search->fallen;
    const uint32_t *tiles = search->graph.tiles;
    const float *turns = search->turns;
    const Lanes source = lanes_load(distances, node, rounded);
    const Arc *arcs = search->graph.crossings,
              *end = arcs + search->graph.crossing_starts[node + 1];
    __builtin_prefetch(end + ARCS_AHEAD / 2);
    for (const Arc *arc = arcs + search->graph.crossing_starts[node]; arc < end; arc++) {
        const size_t to = arc->to;
        const Lanes old = lanes_load(distances, to, rounded);
        const Lanes offered = lanes_plus(source, &arc->length, 0, rounded);
        const LaneSet fallen = ~lanes_at_most(old, offered, rounded);
        const LaneSet is_sooner = -(LaneSet)(turn < turns[tiles[to]]);
        lanes_store(distances, to, lanes_min(old, offered, rounded), rounded);
        all_fallen[to] |= fallen;
        if (fallen & is_sooner)
            path_search_enqueue(search, tiles[to], turn);
    }
}

WIDE_INLINE NodeTile tile_at(const PathSearch *search, size_t index, bool rounded)
{
    const TiledGraph *graph = &search->graph;
    const size_t first = graph->tile_starts[index];
    return (NodeTile){.first = first,
                      .size = graph->tile_starts[index + 1] - first,
                      .distances = (WideBits *)search->distances + first * PARTS(rounded),
                      .fallen = search->fallen + first,
                      .inner = (const char *)graph->inner +
                               graph->inner_starts[index] * LENGTH_BYTES(rounded),
                      .listed = search->listed};
}

WIDE_INLINE Lanes lanes_across(const WideBits *distances, const Arc *arc, bool rounded)
{
    return lanes_plus(lanes_load(distances, arc->to, rounded), &arc->length, 0, rounded);
}

WIDE_INLINE float gather_as(PathSearch *search, size_t index, bool rounded)
{
    const TiledGraph *graph = &search->graph;
    const WideBits *distances = search->distances;
    const NodeTile tile = tile_at(search, index, rounded);
    for (size_t i = 0; i < tile.size; i++) {
        const Arc *arc = graph->crossings + graph->crossing_starts[tile.first + i];
        const Arc *end = graph->crossings + graph->crossing_starts[tile.first + i + 1];
        const Lanes old = lanes_load(tile.distances, i, rounded);
        Lanes least = old;
        for (; arc + 4 <= end; arc += 4) {
            __builtin_prefetch(arc + ARCS_AHEAD);
            const Lanes first = lanes_min(lanes_across(distances, arc, rounded),
                                          lanes_across(distances, arc + 1, rounded), rounded);
            const Lanes second = lanes_min(lanes_across(distances, arc + 2, rounded),
                                           lanes_across(distances, arc + 3, rounded), rounded);
            least = lanes_min(least, lanes_min(first, second, rounded), rounded);
        }
        for (; arc < end; arc++)
            least = lanes_min(least, lanes_across(distances, arc, rounded), rounded);
        lanes_store(tile.distances, i, least, rounded);
        tile.fallen[i] |= ~lanes_at_most(old, least, rounded);
    }
    relax_inside(tile, list_useful(graph, tile, rounded), rounded);
    return lanes_mean(lanes_load(tile.distances, 0, rounded), ~(LaneSet)0, rounded);
}

WIDE_KERNEL float gather(PathSearch *search, size_t tile)
{
    return search->graph.is_rounded ? gather_as(search, tile, true)
                                    : gather_as(search, tile, false);
}

WIDE_INLINE void settle_as(PathSearch *search, size_t index, bool rounded)
{
    const TiledGraph *graph = &search->graph;
    const NodeTile tile = tile_at(search, index, rounded);
    size_t count = list_useful(graph, tile, rounded);
    if (count > 0)
        relax_inside(tile, count, rounded);
    const float turn = list_changed(tile, &count, rounded);
    for (size_t i = 0; i < count; i++)
        relax_crossings(search, tile.first + tile.listed[i], turn, rounded);
}

WIDE_KERNEL void settle(PathSearch *search, size_t tile)
{
    if (search->graph.is_rounded)
        settle_as(search, tile, true);
    else
        settle_as(search, tile, false);
}
