#include "study/score.h"

#include "study/condition.h"

#include <math.h>

bool predict_test_subjects(const Call *call, const Fold *fold, SpectraKind kind, Matrix *spectra_db,
                           GError **error)
{
    g_autofree Anthropometry *listeners = g_new(Anthropometry, fold->test_count);
    for (size_t i = 0; i < fold->test_count; i++) {
        listeners[i] = cohort_subject(fold->cohort, fold->test[i])->measures;
        for (size_t slot = 0; slot < MEASURE_SLOTS; slot++)
            listeners[i].slots[slot] =
                call->settings->without >> (slot_measure(slot) - MEASURES) & 1
                    ? NAN
                    : listeners[i].slots[slot];
    }
    *spectra_db =
        matrix_new_unset(fold->test_count * cohort_rows_per_subject(fold->cohort), PAPER_BINS);
    return condition_predict(call, fold, listeners, fold->test_count, kind, *spectra_db, error);
}

static void score_subject(const Grid *grid, Matrix predicted_db, Matrix measured_db,
                          SubjectScore *score)
{
    const size_t azimuths = grid->azimuth_count, elevations = grid->elevation_count;
    for (size_t ear = 0, row = 0; ear < EAR_COUNT; ear++) {
        for (size_t direction = 0; direction < grid_size(grid); direction++, row++) {
            const Distortion one =
                distortion_between(matrix_row(predicted_db, row), matrix_row(measured_db, row));
            distortion_add(&score->ears[ear], 1 / (double)grid_size(grid), &one);
            score->directions.by_azimuth_db[ear][direction / elevations] +=
                one.sd_db[BAND_ALL] / (double)elevations;
            score->directions.by_elevation_db[ear][direction % elevations] +=
                one.sd_db[BAND_ALL] / (double)azimuths;
        }
    }
}

static void *score_fold(const Call *call, size_t *bytes, GError **error)
{
    const SpectraKind kind = (SpectraKind)call->settings->score;
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    g_auto(Matrix) predicted_db = {0};
    if (!fold || !predict_test_subjects(call, fold, kind, &predicted_db, error))
        return NULL;
    work_begin(&call->work, "score");
    *bytes = sizeof(FoldScore) + fold->test_count * sizeof(SubjectScore);
    FoldScore *score = g_malloc0(*bytes);
    score->count = fold->test_count;
    for (size_t i = 0; i < fold->test_count; i++) {
        const Matrix measured_db = cohort_spectra(fold->cohort, kind, fold->test[i]);
        score->subjects[i].subject = fold->test[i];
        score_subject(&fold->cohort->grid,
                      matrix_rows(predicted_db, i * measured_db.rows, measured_db.rows),
                      measured_db, &score->subjects[i]);
    }
    return score;
}

const Stage STAGE_SCORE = {"score", SCORE_DEPENDS, score_fold, .free = g_free};

static void free_matrix(void *value)
{
    matrix_clear(value);
    g_free(value);
}

static void *keep_predictions(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    Matrix *predicted_db = g_new0(Matrix, 1);
    if (!fold || !predict_test_subjects(call, fold, SPECTRA_FULL, predicted_db, error))
        g_clear_pointer(&predicted_db, free_matrix);
    *bytes = predicted_db ? matrix_bytes(*predicted_db) : 0;
    return predicted_db;
}

const Stage STAGE_PREDICTIONS = {"reconstruct", SCORE_DEPENDS, keep_predictions,
                                 .free = free_matrix};
