/* The network that maps a listener's measures and a direction to a place in the embedding. */
#pragma once

#include "learn/training.h"
#include "study/reduction.h"

enum { REGRESSION_DEPENDS = REDUCTION_DEPENDS | FEEDS_DIMS | FEEDS_NETWORK };

typedef struct Regression {
    Network network;
    Standard standard;
    float target_scale;
    TrainingLog log;
} Regression;

extern const Stage STAGE_REGRESSION;

/* A new matrix of coordinates, [listener, ear and direction][dimension]. A measure that is missing
 * is taken to be the mean. */
Matrix regression_predict(const Regression *regression, const Grid *grid,
                          const Anthropometry *listeners, size_t count);
