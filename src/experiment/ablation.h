/* What each body measurement adds to a condition of study 1. The condition is trained again on each
 * measurement alone and on all but each, with the same subjects and folds, and paired t-tests
 * compare those with training on none and on all. */
#pragma once

#include "experiment/experiment.h"
#include "methods/anthropometric/inputs.h"
#include "regression/statistics.h"
#include "scores/score.h"

typedef struct Ablation {
    Experiment experiment;
    const Method *method;
    size_t count;
    const char *inputs[MOST_INPUTS]; /* those that it is trained on and its listeners give */
} Ablation;

/* For one of the conditions that the settings choose. It reads no file. */
bool ablation_prepare(Ablation *ablation, Engine *engine, Settings settings, const Method *method,
                      GError **error);

/* A new array of Request. */
GArray *ablation_requests(const Ablation *ablation);

/* A change in an error, so that a measurement which helps is negative. */
typedef struct Gain {
    Estimate change;
    double p_holm; /* among the measurements */
} Gain;

typedef struct AblationEffect {
    Choice input;
    size_t place;     /* among the inputs */
    Gain alone, last; /* on adding it to no measurements, and to all the others */
} AblationEffect;

typedef struct AblationEffects {
    Estimate with_none, with_all;
    size_t count;
    AblationEffect ranked[MOST_INPUTS]; /* by what each adds alone, the most first */
} AblationEffects;

/* From what a run of those requests has so far. */
AblationEffects ablation_effects(const Ablation *ablation, const Run *run,
                                 const Quantity *quantity);
