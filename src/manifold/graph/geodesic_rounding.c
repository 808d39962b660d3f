/* The unit comes from a bound on the diameter: twice the longest of some paths from one node to all
 * the others. So no shortest path overflows, and each of its edges is off by half a unit
 * at most. */
#include "manifold/graph/geodesic_rounding.h"

#include "base/memory.h"

#include <math.h>

/* Edges under LEAST_UNITS are short, and one in SHORT_SHARE may be. */
enum { LEAST_UNITS = 64, SHORT_SHARE = 100, SAMPLE_STEP = 61 };

typedef struct Flood {
    const Geodesics *geodesics;
    float *distances; /* by place */
    Ranked *entries;  /* by tile: its nearest place so far, or 0 once it is flooded */
    RankHeap queue;
} Flood;

static void flood_tile(Flood *flood, size_t entry)
{
    const Geodesics *geodesics = flood->geodesics;
    const Tiling *tiling = geodesics->tiling;
    const size_t tile = tiling->tiles[entry], first = tiling->starts[tile],
                 size = tile_size(tiling, tile);
    const float *inner =
        (const float *)geodesics->inner + geodesics->inner_starts[tile] + (entry - first) * size;
    flood->entries[tile] = 0;
    for (size_t place = first; place < first + size; place++) {
        const float distance =
            MIN(flood->distances[place], flood->distances[entry] + inner[place - first]);
        flood->distances[place] = distance;
        const Adjacency *crossings = &geodesics->crossings;
        for (size_t i = crossings->starts[place]; i < crossings->starts[place + 1]; i++) {
            const Arc arc = crossings->arcs[i];
            const Ranked offer = ranked(distance + arc.length, arc.to);
            flood->distances[arc.to] = MIN(flood->distances[arc.to], distance + arc.length);
            if (offer < flood->entries[tiling->tiles[arc.to]]) {
                flood->entries[tiling->tiles[arc.to]] = offer;
                rank_push(&flood->queue, offer);
            }
        }
    }
}

/* Dijkstra's algorithm over tiles, each entered once. INFINITY if that misses a node. */
static float bound_diameter(const Geodesics *geodesics)
{
    const Tiling *tiling = geodesics->tiling;
    g_autofree float *distances = array_new(float, geodesics->node_count);
    g_autofree Ranked *entries = array_new(Ranked, tiling->tile_count);
    for (size_t place = 0; place < geodesics->node_count; place++)
        distances[place] = INFINITY;
    memset(entries, UINT8_MAX, tiling->tile_count * sizeof *entries);
    Flood flood = {.geodesics = geodesics, .distances = distances, .entries = entries};
    distances[geodesics->node_count / 2] = 0;
    flood_tile(&flood, geodesics->node_count / 2);
    while (flood.queue.count > 0) {
        const Ranked next = rank_pop(&flood.queue);
        if (entries[tiling->tiles[ranked_index(next)]] == next)
            flood_tile(&flood, ranked_index(next));
    }
    g_free(flood.queue.items);
    float longest = 0;
    for (size_t place = 0; place < geodesics->node_count; place++)
        longest = MAX(longest, distances[place]);
    return 2 * longest;
}

static bool has_many_short_edges(const Geodesics *geodesics, float unit)
{
    const size_t arc_count = geodesics->crossings.starts[geodesics->node_count];
    const size_t inner_count = geodesics->inner_starts[geodesics->tiling->tile_count];
    size_t short_arcs = 0, short_inner = 0;
    for (size_t i = 0; i < arc_count; i += SAMPLE_STEP)
        short_arcs += geodesics->crossings.arcs[i].length < LEAST_UNITS * unit;
    for (size_t i = 0; i < inner_count; i += SAMPLE_STEP)
        short_inner += ((const float *)geodesics->inner)[i] < LEAST_UNITS * unit;
    return short_arcs * SAMPLE_STEP * SHORT_SHARE > arc_count ||
           short_inner * SAMPLE_STEP * SHORT_SHARE > inner_count;
}

/* `bias` is a half to round to the nearest count. */
INLINE uint16_t count_of(float length, float unit, float bias)
{
    const float count = length * (1 / unit) + bias;
    return (uint16_t)MAX((int32_t)(count < UINT16_MAX ? count : UINT16_MAX), 0);
}

/* Turns an array of floats into one of counts where it lies, and gives back the rest. */
KERNEL static void round_lengths(void **array, size_t size, float unit, float bias)
{
    enum { CHUNK = 1024 };
    uint16_t counts[CHUNK];
    for (size_t first = 0; first < size; first += CHUNK) {
        const float *lengths = (const float *)*array + first;
        const size_t count = MIN(CHUNK, size - first);
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            counts[i] = count_of(lengths[i], unit, bias);
        memcpy((uint16_t *)*array + first, counts, count * sizeof *counts);
    }
    *array = g_renew(uint16_t, *array, size);
}

void geodesics_round(Geodesics *geodesics)
{
    const size_t node_count = geodesics->node_count;
    if (node_count < ROUNDING_LEAST_NODES)
        return;
    /* The margin is for the rounding along a path. */
    const float unit = bound_diameter(geodesics) / UINT16_MAX * 1.02F;
    if (!isnormal(unit) || has_many_short_edges(geodesics, unit))
        return;
    geodesics->unit = unit;
    Arc *arcs = geodesics->crossings.arcs;
    for (Arc *arc = arcs; arc < arcs + geodesics->crossings.starts[node_count]; arc++)
        *(LengthCount *)&arc->length = count_of(arc->length, unit, 0.5F);
    round_lengths(&geodesics->inner, geodesics->inner_starts[geodesics->tiling->tile_count], unit,
                  0.5F);
    /* These two err on the side that keeps their bound true. */
    round_lengths(&geodesics->departures, node_count, unit, -1);
    round_lengths(&geodesics->allowances, node_count, unit, 1);
}
