/* The embedding of a PointSet by the method in hand, and how faithful it is, as stages. */
#pragma once

#include "manifold/embedding_result.h"
#include "manifold/quality.h"
#include "points/point_set.h"

#define EMBEDDING_RESULT_SETTINGS POINT_SET_SETTINGS, &SETTING_EMBEDDER, &SETTING_PICTURE_DIMS

/* A paused one goes on from the last multiple of this, so an animation does no work twice. */
enum { ITERATIONS_A_FRAME = 20 };

/* EmbeddingResult */
extern const Stage STAGE_EMBEDDING_RESULT;

/* For a stage's own use, outside the cache. The settings are checked first. */
EmbeddingResult *embed_point_set(const Call *call, const PointSet *set, Settings settings,
                                 GError **error);

/* A view of the components that were asked for. */
Matrix embedding_result_coordinates(const EmbeddingResult *result);

enum { OUTLINE_DIMS = 3 };

/* A Matrix to draw the points by: themselves, or their first principal components if they have more
 * dimensions than this. */
extern const Stage STAGE_OUTLINE;

/* Of a toy's groups: the largest over the smallest of their radii, and of their centres' gaps. */
typedef struct Proportions {
    double sizes, gaps;
} Proportions;

typedef struct Fidelity {
    Quality quality;
    double residual_variance; /* the method's own, at its d */

    /* Of a toy. */
    double position_r, width_r; /* |r| of component 1 with the one, and of 2 with the other */
    Proportions truly, shown;
} Fidelity;

extern const Stage STAGE_FIDELITY;

/* The same figures with 1, 2, ... dimensions. SETTING_PAUSE must be 0. */
typedef struct Curve {
    const Embedder *embedder;
    size_t count;
    Fidelity by_dims[EMBEDDING_DIMS];
} Curve;

extern const Stage STAGE_CURVE;

/* Distances between some pairs of points, before and after. */
typedef struct Distances {
    Shepard shepard;
    bool are_geodesic;
    double residual_variance;
} Distances;

/* Straight, or along Isomap's graph. */
extern const Setting SETTING_DISTANCES;
extern const Stage STAGE_DISTANCES;
