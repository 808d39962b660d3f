/* The figures of study 1, gathered over the folds that have finished. */
#pragma once

#include "engine/run.h"
#include "study/condition.h"
#include "study/origin.h"
#include "study/score.h"
#include "study/shape.h"

typedef enum {
    METRIC_SD,
    METRIC_SD_LEFT,
    METRIC_SD_RIGHT,
    METRIC_MIDDLEBROOKS,
    METRIC_COUNT
} Metric;

/* Each figure is a mean over the folds, or the subjects, that have it. */
typedef struct ConditionResult {
    size_t folds_embedded, folds_trained, folds_scored, folds_estimated;
    double *scores; /* [metric][band][subject]; NAN until scored */
    DirectionScore directions;
    double correlation[CORRELATE_COUNT][EMBEDDING_DIMS];
    double residual_variance[EMBEDDING_DIMS], variance_kept[EMBEDDING_DIMS];
    double edges, components, dimension;
    double validation_r2, training_steps;
} ConditionResult;

typedef struct StudyResult {
    Origin origin;
    Grid grid;
    size_t fold_count; /* that are to be run */
    ConditionResult conditions[CONDITION_LIMIT];
} StudyResult;

/* With no figures yet. */
StudyResult *result_new(const Origin *origin, const Grid *grid);

/* What a run from study_start has so far. */
StudyResult *result_of_run(const Dataset *dataset, const Run *run);

void result_free(StudyResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudyResult, result_free)

/* One value for each subject. */
double *result_scores(const StudyResult *result, size_t condition, Metric metric, size_t band);

Estimate result_estimate(const StudyResult *result, size_t condition, Metric metric, size_t band);

/* A paired comparison: the first condition less the second, subject by subject. */
typedef struct Contrast {
    size_t first, second;
} Contrast;

enum { CONTRAST_LIMIT = 4 + CONDITION_LIMIT };

/* The paper's four, and each condition against the mean, among those chosen. Returns how many. */
size_t result_contrasts(const StudyResult *result, Contrast *contrasts);

Estimate result_contrast(const StudyResult *result, Contrast contrast, Metric metric, size_t band);

/* A condition's scores less those in an earlier result, over the subjects that both have scored. */
Estimate result_change(const StudyResult *result, const StudyResult *before, size_t condition,
                       Metric metric, size_t band);
