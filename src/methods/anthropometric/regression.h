/* The regressors, which map a listener's body measurements and a direction to a place in the
 * embedding. Each is one constant in its own file, and one line in the list in regression.c. */
#pragma once

#include "methods/anthropometric/inputs.h"
#include "methods/anthropometric/reduction.h"
#include "regression/training.h"

typedef struct Regression Regression;

typedef struct Regressor {
    Choice choice;
    SettingList settings; /* optional: its own, with SETTING_REPEAT if it draws random numbers */

    bool takes_gaps; /* it is fitted anew to whichever inputs a listener has, if it takes any */

    /* Sets the regression's model, which is freed even if this fails, and its bytes. `coordinates`
     * is a view, [training subject, ear and direction][dimension]. */
    bool (*fit)(const Call *call, const TrainingSet *set, Matrix coordinates,
                Regression *regression, GError **error);

    /* A new matrix of coordinates, [listener, ear and direction][dimension]. */
    Matrix (*predict)(const void *model, const Problem *problem, size_t listeners);

    void (*free)(void *model);
} Regressor;

struct Regression {
    const Regressor *regressor;
    void *model;
    size_t bytes;
    TrainingLog log; /* it has no steps unless the regressor trains step by step */
};

extern const Setting SETTING_REGRESSOR, SETTING_HIDDEN;

const Regressor *regressor_of(Settings settings);

#define REGRESSION_SETTINGS &SETTING_REGRESSOR, &SETTING_INPUTS

/* A Regression on the reduction in hand, and readings of it. */
extern const Stage STAGE_REGRESSION, STAGE_REGRESSION_REPORT;

extern const Regressor REGRESSOR_NETWORK, REGRESSOR_RIDGE, REGRESSOR_DIRECTION;

/* A new matrix, [ear and direction][dimension]: the mean over subjects of so many rows each. */
Matrix mean_places(Matrix coordinates, size_t rows_each);

/* A new matrix with those once for each listener. */
Matrix places_for_everyone(Matrix places, size_t listeners);
