/* Classical multidimensional scaling from the distances to a few landmarks (de Silva and Tenenbaum
 * 2004). With every point a landmark it is exact. */
#pragma once

#include "manifold/embedding.h"
#include "manifold/graph/geodesic.h"

typedef struct LandmarkDistances {
    const Geodesics *geodesics;
    size_t landmark_count;
    const uint32_t *landmarks;
    void *batches; /* from geodesics_search: [landmark / GEODESIC_LANES][point][lane] */
} LandmarkDistances;

INLINE float landmark_distance(const LandmarkDistances *distances, size_t landmark, size_t point)
{
    const size_t row = landmark / GEODESIC_LANES * distances->geodesics->node_count + point;
    return geodesics_length(distances->geodesics, distances->batches,
                            row * GEODESIC_LANES + landmark % GEODESIC_LANES);
}

/* A new matrix of EMBEDDING_DIMS columns on principal axes. Those that the distances do not
 * support are zero. */
bool landmark_mds(const LandmarkDistances *distances, const Work *work, Matrix *coordinates,
                  GError **error);
