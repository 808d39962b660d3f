#include "experiment/comparison.h"

#include "experiment/predictions.h"
#include "scores/sd.h"

#include <math.h>

static const Setting SETTING_SUBJECT = {.name = "compared-subject",
                                        .kind = &KIND_NUMBER,
                                        .initial = "0",
                                        .max = G_MAXINT},
                     SETTING_COUNT_INDEX = {.name = "compared-count",
                                            .kind = &KIND_NUMBER,
                                            .initial = "0",
                                            .max = MAX_COUNTS},
                     SETTING_DIRECTIONAL = {
                         .name = "compared-directional", .kind = &KIND_SWITCH, .initial = "off"};

static void comparison_free(Comparison *comparison)
{
    head_free(comparison->truth);
    head_free(comparison->guess);
    matrix_clear(&comparison->errors_db);
    g_free(comparison);
}

static Head *in_paper_band(const Head *head)
{
    Head *copy = head_new(head->directions, head->count, PAPER_BINS);
    spectra_copy_band(head->spectra_db, copy->spectra_db);
    return copy;
}

static void measure_errors(const Comparison *comparison, const bool *is_scored)
{
    for (size_t row = 0; row < comparison->errors_db.cols; row++) {
        const Distortion one = distortion_between(matrix_row(comparison->guess->spectra_db, row),
                                                  matrix_row(comparison->truth->spectra_db, row));
        const bool counts = !is_scored || is_scored[row % comparison->truth->count];
        for (size_t band = 0; band < BAND_COUNT; band++)
            matrix_row(comparison->errors_db, band)[row] = counts ? (float)one.sd_db[band] : NAN;
    }
}

static void *compare(const Call *call, size_t *bytes, GError **error)
{
    const Predictions *predictions = predictions_in_hand(call, error);
    if (!predictions)
        return NULL;
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    const size_t subject = cohort->first_tested + settings_count(call->settings, &SETTING_SUBJECT);
    size_t place = 0;
    while (place < predictions->subjects->len &&
           g_array_index(predictions->subjects, uint32_t, place) != subject)
        place++;
    if (place == predictions->subjects->len)
        return fail_null(error, ERROR_DATA, "this method has no prediction for %s",
                         cohort_subject(cohort, subject)->name);
    const Head *truth = predictions_truth(call, predictions, subject, error);
    if (!truth)
        return NULL;
    const size_t head =
        place * predictions->counts.length + settings_count(call->settings, &SETTING_COUNT_INDEX);
    const bool *is_scored =
        predictions->is_scored ? predictions->is_scored + head * truth->count : NULL;
    Comparison *comparison = g_new(Comparison, 1);
    comparison->truth = in_paper_band(truth);
    comparison->guess = in_paper_band(&predictions->heads->at[head]);
    comparison->errors_db = matrix_new(BAND_COUNT, EAR_COUNT * truth->count);
    if (settings_switch(call->settings, &SETTING_DIRECTIONAL))
        match_mean_spectra(comparison->truth, comparison->guess, is_scored);
    measure_errors(comparison, is_scored);
    *bytes = 2 * matrix_bytes(comparison->truth->spectra_db);
    return comparison;
}

static const Stage STAGE_COMPARISON = {
    .phase = "compare",
    .reads =
        SETTING_LIST(&SETTING_STUDY, &SETTING_SUBJECT, &SETTING_COUNT_INDEX, &SETTING_DIRECTIONAL),
    .compute = compare,
    .free = (GDestroyNotify)comparison_free};

Request comparison_request(const Experiment *experiment, ComparisonChoice choice)
{
    Request request = experiment_predictions(experiment, choice.method, (int)choice.fold, false);
    Settings settings =
        settings_with_number(request.settings, &SETTING_SUBJECT, (long long)choice.subject);
    settings = settings_with_number(settings, &SETTING_COUNT_INDEX, (long long)choice.count_index);
    request.settings =
        settings_with(settings, &SETTING_DIRECTIONAL, choice.is_directional ? "on" : "off");
    request.stage = &STAGE_COMPARISON;
    return request;
}

size_t comparison_worst(const Comparison *comparison, size_t band)
{
    const float *errors_db = matrix_row(comparison->errors_db, band);
    size_t worst = 0;
    for (size_t i = 1; i < comparison->errors_db.cols; i++) {
        if (errors_db[i] > errors_db[worst] || isnan(errors_db[worst]))
            worst = i;
    }
    return worst;
}
