/* The network that maps a listener's measures and a direction to a place in the embedding. */
#pragma once

#include "learn/training.h"
#include "study/reduction.h"

enum { REGRESSION_DEPENDS = REDUCTION_DEPENDS | FEEDS_DIMS | FEEDS_NETWORK };

typedef struct Regression {
    Network network;
    double feature_means[PAPER_FEATURES], feature_scales[PAPER_FEATURES];
    float target_scale;
    TrainingLog log;
} Regression;

extern const Stage STAGE_REGRESSION;

/* A new matrix of coordinates, [listener, ear and direction][dimension]. */
Matrix regression_predict(const Regression *regression, const Grid *grid,
                          const Anthropometry *listeners, size_t count);
