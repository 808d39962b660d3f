/* How faithful the embedding of a PointSet is, as stages. */
#pragma once

#include "manifold/quality.h"
#include "points/embedding_stages.h"

/* Of a toy's groups: the largest over the smallest of their radii, and of their centres' gaps. */
typedef struct Proportions {
    double sizes, gaps;
} Proportions;

typedef struct Fidelity {
    Quality quality;

    /* Of a toy. */
    double position_r, width_r; /* |r| of component 1 with the one, and of 2 with the other */
    Proportions truly, shown;
} Fidelity;

extern const Stage STAGE_FIDELITY;

/* The share of points whose nearest others vote for their own class in STAGE_CLASSES. Both are NAN
 * if there are no classes. */
typedef struct Accuracy {
    double embedded;
    double original; /* among the points themselves; NAN if they are too many to search quickly */
} Accuracy;

extern const Stage STAGE_ACCURACY;

/* A Shading by the share of each point's true neighbours that the embedding has taken from it. */
extern const Stage STAGE_MISPLACEMENT;

/* Direct, by the metric; or geodesic, along Isomap's graph. */
extern const Setting SETTING_DISTANCES;

/* Those distances between some pairs of points, before and after. */
typedef struct Distances {
    Shepard shepard;
    bool are_geodesic;
    double residual_variance;
    double rescaled_variance; /* the same once each axis is stretched to fit them best */
} Distances;

extern const Stage STAGE_DISTANCES;

/* What a residual variance is measured against: what the method aims at, or one of those two. */
typedef enum { YARDSTICK_OWN, YARDSTICK_GEODESIC, YARDSTICK_DIRECT, YARDSTICK_COUNT } Yardstick;

/* Figures with 1, 2, ... dimensions. SETTING_PAUSE must be 0. */
typedef struct Curve {
    const Embedder *embedder;
    bool has_geodesics; /* if SETTING_DISTANCES asks for them */
    size_t count;
    double residual_variance[YARDSTICK_COUNT][EMBEDDING_DIMS], trustworthiness[EMBEDDING_DIMS];
} Curve;

extern const Stage STAGE_CURVE;

/* The first d that has nine tenths of the fall in residual variance. */
size_t curve_elbow(const Curve *curve, Yardstick yardstick);

/* Geodesic or direct, whichever its last d keeps better. */
Yardstick curve_best_yardstick(const Curve *curve);

/* A double: the points' intrinsic dimension, estimated from their neighbours; 0 if it cannot be. */
extern const Stage STAGE_DIMENSION;
