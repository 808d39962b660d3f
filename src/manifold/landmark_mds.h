/* Classical multidimensional scaling from the distances to a few landmarks (de Silva and Tenenbaum
 * 2004). With every point a landmark it is exact. */
#pragma once

#include "manifold/distance_source.h"
#include "manifold/embedding.h"

typedef struct LandmarkDistances {
    const DistanceSource *source;
    size_t landmark_count;
    const uint32_t *landmarks;
    void *batches; /* from the source: [landmark / SOURCE_LANES][point][lane] */
} LandmarkDistances;

INLINE float landmark_distance(const LandmarkDistances *distances, size_t landmark, size_t point)
{
    const size_t row = landmark / SOURCE_LANES * distances->source->count + point;
    return source_length(distances->source, distances->batches,
                         row * SOURCE_LANES + landmark % SOURCE_LANES);
}

/* A new matrix of EMBEDDING_DIMS columns on principal axes. Those that the distances do not
 * support are zero. */
bool landmark_mds(const LandmarkDistances *distances, const Work *work, Matrix *coordinates,
                  GError **error);
