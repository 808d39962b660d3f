/* A graph cut into tiles: small, densely connected sets of nodes. The nodes are renumbered into
 * places, tile after tile, so that near places are near in the graph. */
#pragma once

#include "manifold/graph/adjacency.h"

typedef struct Tiling {
    size_t tile_count;
    uint32_t *starts; /* the first place of each tile, then the number of places */
    uint32_t *nodes;  /* at each place */
    uint32_t *places; /* of each node */
    uint32_t *tiles;  /* at each place */
    size_t span;      /* about how many tiles a path from end to end crosses */
} Tiling;

Tiling *tiling_new(const Graph *graph, const Work *work, GError **error);
void tiling_free(Tiling *tiling);

INLINE size_t tile_size(const Tiling *tiling, size_t tile)
{
    return tiling->starts[tile + 1] - tiling->starts[tile];
}
