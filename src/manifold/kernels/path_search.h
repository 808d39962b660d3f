/* A search for shortest paths from many sources at once, as its kernel sees it. */
#pragma once

#include "base/rank.h"

#define PATH_LANES ((size_t)32)

/* A bit for each source. */
typedef uint32_t LaneSet;

/* Lengths and distances are floats or, if rounded, 16-bit counts of a unit up to UINT16_MAX, which
 * stands for infinity. */
#define LENGTH_BYTES(rounded) ((rounded) ? sizeof(uint16_t) : sizeof(float))
typedef uint16_t LengthCount __attribute__((may_alias));

typedef struct Arc {
    uint32_t to;
    float length; /* or a count, in its first bytes */
} Arc;

/* A graph cut into tiles, with its nodes numbered tile after tile. */
typedef struct TiledGraph {
    bool is_rounded;

    const uint32_t *tile_starts, *tiles; /* each tile's first node; each node's tile */
    const size_t *crossing_starts;       /* by node */
    const Arc *crossings;                /* the arcs between tiles */
    const size_t *inner_starts;          /* by tile */
    const void *inner;                   /* each tile's square matrix of shortest paths within it */

    /* By node: within a tile, no path from u to another node v is shorter than departures[u] -
     * allowances[v]. That shows at a glance that most nodes cannot bring any other nearer. */
    const void *departures, *allowances;
} TiledGraph;

typedef struct PathSearch {
    TiledGraph graph;
    void *distances;  /* [node][PATH_LANES] */
    LaneSet *fallen;  /* by node: the lanes that fell since it last relaxed its crossings */
    float *turns;     /* by tile: its key in the queue, or INFINITY */
    RankHeap queue;   /* of tiles */
    uint32_t *listed; /* room for the nodes of a tile */
} PathSearch;

INLINE void path_search_enqueue(PathSearch *search, size_t tile, float turn)
{
    if (turn < search->turns[tile]) {
        search->turns[tile] = turn;
        rank_push(&search->queue, ranked(turn, tile));
    }
}
