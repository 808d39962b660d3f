#include "personal/prediction.h"

#include "complete/method.h"
#include "hrtf/interpolation.h"
#include "personal/itd.h"
#include "study/condition.h"

#include <string.h>

static void prediction_free(void *value)
{
    head_free(((Prediction *)value)->profile);
    g_free(value);
}

static GArray *all_subjects(const Database *database)
{
    GArray *all = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < database->subjects->len; i++)
        g_array_append_val(all, i);
    return all;
}

/* With the time differences from the measures, and no spectra yet. */
static Head *start_profile(const Database *database, const Anthropometry *measures,
                           const Listener *listener, bool *is_fitted)
{
    Head *profile =
        head_new(database->dataset->directions, database->dataset->direction_count, PAPER_BINS);
    g_autoptr(GArray) training = all_subjects(database);
    g_autofree float *itds_us = g_new0(float, profile->count),
                     *measured_us = g_new0(float, LISTENER_MAX_FITTED);
    itd_from_measures(database, training, measures, itds_us);
    if (listener) {
        g_autoptr(GArray) fitted =
            g_array_set_size(g_array_copy(listener->directions), (unsigned)listener->fitted);
        for (size_t i = 0; i < fitted->len; i++)
            measured_us[i] = listener->measured->itds_us[i];
        *is_fitted = itd_fit_to_measurements(database, training, fitted, measured_us, itds_us);
    }
    for (size_t i = 0; i < profile->count; i++)
        profile->itds_us[i] = itds_us[i];
    return profile;
}

/* Only the difference from the mean is resampled, so the mean keeps its detail and its reach. */
Head *profile_from_grid(const Database *database, const Means *means, Matrix grid_db,
                        const Anthropometry *measures)
{
    const Dataset *dataset = database->dataset;
    const size_t size = grid_size(&dataset->grid);
    Head *profile = start_profile(database, measures, NULL, NULL);
    g_auto(Matrix) difference = matrix_copy(grid_db);
    row_add(difference.data, -1, means->spectra_db[SPECTRA_FULL].data,
            difference.rows * difference.stride);
    g_autofree Direction *on_grid = grid_directions(&dataset->grid);
    g_autoptr(Interpolation) from_grid = interpolation_new(on_grid, size, profile->directions,
                                                           profile->count, RESAMPLING_NEIGHBOURS);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(from_grid, matrix_rows(difference, ear * size, size),
                            head_ear(profile, ear));
    g_autoptr(GPtrArray) measured = dataset_measured_subjects(dataset, 0);
    const Matrix spectra_db = profile->spectra_db;
    for (size_t i = 0; i < database->subjects->len; i++) {
        if (!((const Subject *)database->subjects->pdata[i])->left_out)
            row_add(spectra_db.data, 1 / (float)measured->len,
                    matrix_row(database->spectra_db, i * spectra_db.rows),
                    spectra_db.rows * spectra_db.stride);
    }
    return profile;
}

static void *predict_from_measures(const Call *call, size_t *bytes, GError **error)
{
    const Listener *listener = call->task.input;
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    const Means *means = fold ? stage_get(call, &STAGE_MEANS, error) : NULL;
    const Database *database = means ? stage_get(call, &STAGE_DATABASE, error) : NULL;
    g_auto(Matrix) grid_db =
        database ? matrix_new(cohort_rows_per_subject(fold->cohort), PAPER_BINS) : (Matrix){0};
    if (!database ||
        !condition_predict(call, fold, &listener->measures, 1, SPECTRA_FULL, grid_db, error))
        return NULL;
    const Prediction prediction = {profile_from_grid(database, means, grid_db, &listener->measures),
                                   false};
    *bytes = matrix_bytes(prediction.profile->spectra_db);
    return g_memdup2(&prediction, sizeof prediction);
}

const Stage STAGE_FROM_MEASURES = {"predict", FEEDS_ALL | BY_METHOD | BY_INPUT,
                                   predict_from_measures, .free = prediction_free};

/* The measurements as the first rows of a head, at the database's level. Bins that their rate does
 * not reach are the mean's. */
static Matrix levelled_measurements(const Listener *listener, const Completion *training)
{
    const Head *measured = listener->measured;
    g_auto(Matrix) mean = mean_head(training->heads, training->subject_count);
    const Matrix known = matrix_copy(matrix_rows(mean, 0, EAR_COUNT * measured->count));
    double level_db = 0;
    for (size_t row = 0; row < known.rows; row++) {
        for (size_t bin = 0; bin < listener->valid_bins; bin++)
            level_db += matrix_row(head_ear(measured, row % EAR_COUNT), row / EAR_COUNT)[bin] -
                        matrix_row(known, row)[bin];
    }
    level_db /= (double)(known.rows * listener->valid_bins);
    for (size_t row = 0; row < known.rows; row++) {
        for (size_t bin = 0; bin < listener->valid_bins; bin++)
            matrix_row(known, row)[bin] =
                matrix_row(head_ear(measured, row % EAR_COUNT), row / EAR_COUNT)[bin] -
                (float)level_db;
    }
    return known;
}

static void *predict_from_measurements(const Call *call, size_t *bytes, GError **error)
{
    const Listener *listener = call->task.input;
    const Database *database = stage_get(call, &STAGE_DATABASE, error);
    if (!database)
        return NULL;
    g_autoptr(Arrangement) arrangement =
        arrangement_new(database, listener->directions, listener->directions->len, NULL);
    Completion problem = arrangement_training(arrangement, SIZE_MAX);
    g_autofree const Matrix *heads = problem.heads;
    g_auto(Matrix) known = levelled_measurements(listener, &problem),
                   head = matrix_new(heads->rows, PAPER_BINS);
    problem.known = matrix_rows(known, 0, EAR_COUNT * listener->fitted);
    problem.counts = (Counts){1, {listener->fitted}};
    problem.settings = call->settings;
    problem.work = &call->work;
    if (!method_at(call->task.method)->complete(&problem, head, error))
        return NULL;
    if (call->task.method != method_named("mean"))
        memcpy(head.data, known.data, matrix_bytes(known));

    Prediction prediction = {0};
    prediction.profile =
        start_profile(database, &listener->measures, listener, &prediction.has_measured_itds);
    g_auto(Matrix) restored = arrangement_restore(arrangement, head);
    for (size_t row = 0; row < restored.rows; row++)
        memcpy(matrix_row(head_ear(prediction.profile, row % EAR_COUNT), row / EAR_COUNT),
               matrix_row(restored, row), PAPER_BINS * sizeof(float));
    *bytes = matrix_bytes(restored);
    return g_memdup2(&prediction, sizeof prediction);
}

const Stage STAGE_FROM_MEASUREMENTS = {"predict", FEEDS_ALL | BY_METHOD | BY_INPUT,
                                       predict_from_measurements, .free = prediction_free};
