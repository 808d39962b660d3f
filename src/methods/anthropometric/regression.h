/* The network that maps a listener's measures and a direction to a place in the embedding (Grijalva
 * et al. 2016, section V-B). */
#pragma once

#include "methods/anthropometric/inputs.h"
#include "methods/anthropometric/reduction.h"
#include "regression/training.h"

extern const Setting SETTING_HIDDEN;

#define NETWORK_SETTINGS &SETTING_DIMS, &SETTING_HIDDEN, &SETTING_INPUTS

typedef struct Regression {
    Network network;
    size_t input_count, inputs[EAR_MEASURES]; /* the measures that it is trained on */
    float target_scale;
    TrainingLog log;
} Regression;

/* A Regression on the method's reduction, and readings of it. */
extern const Stage STAGE_REGRESSION, STAGE_REGRESSION_REPORT;

/* A new matrix of coordinates, [listener, ear and direction][dimension], from standard scores,
 * [listener and ear][measure]. A measure that is missing is taken to be the mean. */
Matrix regression_predict(const Regression *regression, const Grid *grid, Matrix scores);
