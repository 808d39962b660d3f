/* The embedding of a PointSet by the method in hand, as stages. */
#pragma once

#include "manifold/embedding_result.h"
#include "points/point_set.h"

#define EMBEDDING_RESULT_SETTINGS POINT_SET_SETTINGS, &SETTING_EMBEDDER, &SETTING_PICTURE_DIMS

/* A paused one goes on from the last multiple of this, so an animation does no work twice. */
enum { ITERATIONS_A_FRAME = 20 };

/* EmbeddingResult */
extern const Stage STAGE_EMBEDDING_RESULT;

/* For a stage's own use, outside the cache. The settings are checked first. */
EmbeddingResult *embed_point_set(const Call *call, const PointSet *set, Settings settings,
                                 GError **error);

/* That check. */
bool point_set_suits(const Call *call, const PointSet *set, Settings settings, GError **error);

Settings with_dims(Settings settings, size_t dims);

/* A view of the components that were asked for. */
Matrix embedding_result_coordinates(const EmbeddingResult *result);

enum { OUTLINE_DIMS = 3 };

/* A Matrix to draw the points by: themselves, or their first principal components if they have more
 * dimensions than this. */
extern const Stage STAGE_OUTLINE;

static inline bool outline_is_whole(const PointSet *set)
{
    return set->points.cols <= OUTLINE_DIMS && set->metric != DISTANCE_PRECOMPUTED;
}
