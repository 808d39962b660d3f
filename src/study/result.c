#include "study/result.h"

#include <math.h>

StudyResult *result_new(const Origin *origin, const Grid *grid)
{
    StudyResult *result = g_new0(StudyResult, 1);
    result->origin = origin_copy(origin);
    result->grid = *grid;
    result->fold_count = origin->settings.only_fold ? 1 : (size_t)origin->settings.folds;
    const size_t score_count = (size_t)METRIC_COUNT * BAND_COUNT * origin->subject_names->len;
    for (size_t i = 0; i < condition_count(); i++) {
        result->conditions[i].scores = g_new(double, score_count);
        for (size_t j = 0; j < score_count; j++)
            result->conditions[i].scores[j] = NAN;
    }
    return result;
}

void result_free(StudyResult *result)
{
    for (size_t i = 0; i < condition_count(); i++)
        g_free(result->conditions[i].scores);
    origin_clear(&result->origin);
    g_free(result);
}

double *result_scores(const StudyResult *result, size_t condition, Metric metric, size_t band)
{
    return result->conditions[condition].scores +
           ((size_t)metric * BAND_COUNT + band) * result->origin.subject_names->len;
}

/* Takes the `nth` set of values, from 1, into their running means. */
static void average_in(double *means, const double *values, size_t count, size_t nth)
{
    for (size_t i = 0; i < count; i++)
        means[i] += (values[i] - means[i]) / (double)nth;
}

static void add_shape(ConditionResult *result, const Shape *shape)
{
    const size_t nth = ++result->folds_embedded;
    for (size_t with = 0; with < CORRELATE_COUNT; with++)
        average_in(result->correlation[with], shape->correlation[with], EMBEDDING_DIMS, nth);
    average_in(result->residual_variance, shape->residual_variance, EMBEDDING_DIMS, nth);
    average_in(result->variance_kept, shape->variance_kept, EMBEDDING_DIMS, nth);
    average_in(&result->edges, &(double){(double)shape->graph.edges}, 1, nth);
    average_in(&result->components, &(double){(double)shape->graph.components}, 1, nth);
}

static void add_training(ConditionResult *result, const TrainingLog *log)
{
    const size_t nth = ++result->folds_trained;
    average_in(&result->validation_r2, &log->validation_r2, 1, nth);
    average_in(&result->training_steps, &(double){(double)log->steps}, 1, nth);
}

static void add_subject(StudyResult *result, size_t condition, const SubjectScore *score)
{
    const Distortion *left = &score->ears[EAR_LEFT], *right = &score->ears[EAR_RIGHT];
    for (size_t band = 0; band < BAND_COUNT; band++) {
        const double values[METRIC_COUNT] = {
            (left->sd_db[band] + right->sd_db[band]) / 2, left->sd_db[band], right->sd_db[band],
            (left->variance_db2[band] + right->variance_db2[band]) / 2};
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            result_scores(result, condition, metric, band)[score->subject] = values[metric];
    }
    size_t nth = 0;
    for (size_t subject = 0; subject < result->origin.subject_names->len; subject++)
        nth += !isnan(result_scores(result, condition, METRIC_SD, BAND_ALL)[subject]);
    DirectionScore *directions = &result->conditions[condition].directions;
    for (size_t ear = 0; ear < EAR_COUNT; ear++) {
        average_in(directions->by_azimuth_db[ear], score->directions.by_azimuth_db[ear],
                   GRID_MAX_AZIMUTHS, nth);
        average_in(directions->by_elevation_db[ear], score->directions.by_elevation_db[ear],
                   GRID_MAX_ELEVATIONS, nth);
    }
}

static void add_job(StudyResult *result, const Run *run, size_t job)
{
    const size_t index = run_job(run, job)->task.method;
    ConditionResult *condition = &result->conditions[index];
    const Shape *shape = run_value(run, job, &STAGE_SHAPE);
    const Regression *regression = run_value(run, job, &STAGE_REGRESSION);
    const FoldScore *score = run_value(run, job, &STAGE_SCORE);
    const double *dimension = run_value(run, job, &STAGE_DIMENSION);
    if (shape)
        add_shape(condition, shape);
    if (regression)
        add_training(condition, &regression->log);
    if (dimension)
        average_in(&condition->dimension, dimension, 1, ++condition->folds_estimated);
    for (size_t i = 0; score && i < score->count; i++)
        add_subject(result, index, &score->subjects[i]);
    condition->folds_scored += score != NULL;
}

StudyResult *result_of_run(const Dataset *dataset, const Run *run)
{
    const Settings *settings = run_settings(run);
    g_autoptr(GPtrArray) subjects = dataset_measured_subjects(dataset, (size_t)settings->subjects);
    g_auto(Origin) origin = origin_new(dataset, settings, subjects);
    StudyResult *result = result_new(&origin, &dataset->grid);
    for (size_t job = 0; job < run_job_count(run); job++)
        add_job(result, run, job);
    return result;
}

Estimate result_estimate(const StudyResult *result, size_t condition, Metric metric, size_t band)
{
    return estimate_mean(result_scores(result, condition, metric, band),
                         result->origin.subject_names->len);
}

static size_t add_contrast(const StudyResult *result, size_t first, size_t second, Contrast *next)
{
    *next = (Contrast){first, second};
    return condition_is_chosen(&result->origin.settings, first) &&
           condition_is_chosen(&result->origin.settings, second);
}

size_t result_contrasts(const StudyResult *result, Contrast *contrasts)
{
    const size_t intra_iso = condition_named("intra-iso"), full_iso = condition_named("full-iso");
    const size_t intra_pca = condition_named("intra-pca"), full_pca = condition_named("full-pca");
    size_t count = add_contrast(result, intra_iso, intra_pca, contrasts);
    count += add_contrast(result, full_iso, full_pca, contrasts + count);
    count += add_contrast(result, intra_iso, full_iso, contrasts + count);
    for (size_t i = 0; i < condition_of_mean(); i++)
        count += add_contrast(result, i, condition_of_mean(), contrasts + count);
    return count + add_contrast(result, intra_pca, full_pca, contrasts + count);
}

Estimate result_contrast(const StudyResult *result, Contrast contrast, Metric metric, size_t band)
{
    return estimate_difference(result_scores(result, contrast.first, metric, band),
                               result_scores(result, contrast.second, metric, band),
                               result->origin.subject_names->len);
}

Estimate result_change(const StudyResult *result, const StudyResult *before, size_t condition,
                       Metric metric, size_t band)
{
    return origin_compare(&result->origin, result_scores(result, condition, metric, band),
                          &before->origin, result_scores(before, condition, metric, band));
}
