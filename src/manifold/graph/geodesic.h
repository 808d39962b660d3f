/* Shortest paths in any graph, from many sources at once. */
#pragma once

#include "manifold/graph/tiling.h"

#define GEODESIC_LANES PATH_LANES

/* A graph laid out for searching. */
typedef struct Geodesics {
    size_t node_count;
    Tiling *tiling;
    Adjacency crossings;                   /* by place: the edges between tiles */
    size_t *inner_starts;                  /* where each tile's matrix begins */
    void *inner, *departures, *allowances; /* as in TiledGraph */

    /* In a large graph whose edges are all long beside a 65,535th of its diameter, lengths are
     * rounded to whole multiples of this, which doubles the speed. Otherwise it is 0. */
    float unit;
} Geodesics;

/* Keeps no reference to the graph. */
Geodesics *geodesics_new(const Graph *graph, const Work *work, GError **error);
void geodesics_free(Geodesics *geodesics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Geodesics, geodesics_free)

/* Distances are counts of the unit if there is one, or else floats. */
INLINE size_t geodesics_length_bytes(const Geodesics *geodesics)
{
    return LENGTH_BYTES(geodesics->unit > 0);
}

INLINE float geodesics_length(const Geodesics *geodesics, const void *distances, size_t index)
{
    if (geodesics->unit > 0)
        return geodesics->unit * (float)((const uint16_t *)distances)[index];
    return ((const float *)distances)[index];
}

/* Fills `distances`, [place][GEODESIC_LANES], from up to GEODESIC_LANES source places; the lanes
 * left over repeat the last source. Near sources are fastest. A place out of reach gets INFINITY.
 * If the work is cancelled the distances mean nothing. */
void geodesics_search(const Geodesics *geodesics, const uint32_t *sources, size_t source_count,
                      const Work *work, void *distances);
