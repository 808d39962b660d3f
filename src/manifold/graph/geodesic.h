/* Shortest paths in any graph, from many sources at once. */
#pragma once

#include "manifold/graph/tiling.h"

#define GEODESIC_LANES (2 * VEC_LANES)

/* A graph laid out for searching. */
typedef struct Geodesics {
    size_t node_count;
    Tiling *tiling;
    Adjacency crossings;  /* by place: the edges between tiles */
    float *inner;         /* for each tile, the square matrix of shortest paths within it */
    size_t *inner_starts; /* where each tile's matrix begins */

    /* By place: within a tile, no path from u to another node v is shorter than departures[u] +
     * arrivals[v]. That shows at a glance that most nodes cannot bring any other nearer. */
    float *departures, *arrivals;
} Geodesics;

/* Keeps no reference to the graph. */
Geodesics *geodesics_new(const Graph *graph, const Work *work, GError **error);
void geodesics_free(Geodesics *geodesics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Geodesics, geodesics_free)

/* Fills `distances`, [place][GEODESIC_LANES], from up to GEODESIC_LANES source places; the lanes
 * left over repeat the last source. Near sources are fastest. A place out of reach gets INFINITY.
 * If the work is cancelled the distances mean nothing. */
void geodesics_search(const Geodesics *geodesics, const uint32_t *sources, size_t source_count,
                      const Work *work, float *distances);
