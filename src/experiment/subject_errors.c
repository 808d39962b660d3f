#include "experiment/subject_errors.h"

#include "experiment/predictions.h"
#include "hrtf/decomposition.h"
#include "methods/anthropometric/conditions.h"
#include "scores/sd.h"

#include <math.h>

#define INDEX_SETTING(text)                                                                        \
    {                                                                                              \
        .name = (text), .kind = &KIND_NUMBER, .initial = "0", .max = G_MAXINT                      \
    }

static const Setting SETTING_SUBJECT = INDEX_SETTING("compared-subject");
static const Setting SETTING_COUNT_INDEX = INDEX_SETTING("compared-count");
static const Setting SETTING_QUANTITY = INDEX_SETTING("compared-quantity");
static const Setting SETTING_BAND_INDEX = INDEX_SETTING("compared-band");
static const Setting SETTING_INTRACONIC = {
    .name = "compared-intraconic", .kind = &KIND_SWITCH, .initial = "off"};

bool quantity_is_directional(const Quantity *quantity)
{
    return score_of(quantity) == score_of(quantity_named(KEY_DIRECTIONAL_SD));
}

bool quantity_is_intraconic(const Quantity *quantity, Settings settings)
{
    return scores_intraconic_part(settings) && !score_of(quantity)->needs_whole_set;
}

static void subject_errors_free(SubjectErrors *errors)
{
    head_free(errors->truth);
    head_free(errors->guess);
    matrix_clear(&errors->values);
    g_free(errors);
}

static SubjectErrors *errors_of(const Call *call, const Head *truth, const Head *guess,
                                const bool *is_scored)
{
    const Quantity *quantity = quantity_at(settings_count(call->settings, &SETTING_QUANTITY));
    const size_t band = settings_count(call->settings, &SETTING_BAND_INDEX);
    SubjectErrors *own = g_new(SubjectErrors, 1);
    *own = (SubjectErrors){head_copy(truth), head_copy(guess), matrix_new(EAR_COUNT, truth->count)};
    if (settings_switch(call->settings, &SETTING_INTRACONIC)) {
        const Cohort *cohort = stage_data(call, &SETTING_COHORT);
        intraconic_part(&cohort->grid, truth->spectra_db, own->truth->spectra_db);
        intraconic_part(&cohort->grid, guess->spectra_db, own->guess->spectra_db);
    }
    if (quantity_is_directional(quantity))
        match_mean_spectra(own->truth, own->guess, is_scored);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < truth->count; i++) {
            const ScoredPlace place = {own->truth, own->guess, ear, i, band};
            matrix_row(own->values, ear)[i] =
                !is_scored || is_scored[i] ? (float)quantity->at(place) : NAN;
        }
    }
    return own;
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
    SubjectErrors *errors = errors_of(call, truth, &predictions->heads->at[head], is_scored);
    *bytes = 2 * matrix_bytes(errors->truth->spectra_db);
    return errors;
}

static const Stage STAGE_SUBJECT_ERRORS = {
    .phase = "compare",
    .reads = SETTING_LIST(&SETTING_STUDY, &SETTING_SUBJECT, &SETTING_COUNT_INDEX, &SETTING_QUANTITY,
                          &SETTING_BAND_INDEX, &SETTING_INTRACONIC),
    .compute = compare,
    .free = (GDestroyNotify)subject_errors_free};

Request subject_errors_request(const Experiment *experiment, SubjectChoice choice)
{
    size_t quantity = 0;
    while (quantity_at(quantity) != choice.quantity)
        quantity++;
    Settings settings = experiment_predictions(experiment, choice.method, (int)choice.fold,
                                               score_of(choice.quantity)->needs_whole_set)
                            .settings;
    settings = settings_with_number(settings, &SETTING_SUBJECT, (long long)choice.subject);
    settings = settings_with_number(settings, &SETTING_COUNT_INDEX, (long long)choice.count_index);
    settings = settings_with_number(settings, &SETTING_QUANTITY, (long long)quantity);
    settings = settings_with_number(settings, &SETTING_BAND_INDEX, (long long)choice.band);
    if (quantity_is_intraconic(choice.quantity, experiment->settings))
        settings = settings_with(settings, &SETTING_INTRACONIC, "on");
    return (Request){.stage = &STAGE_SUBJECT_ERRORS, .settings = settings};
}

size_t subject_errors_worst(const SubjectErrors *errors, Ear ear)
{
    const float *values = matrix_row(errors->values, ear);
    size_t worst = 0;
    for (size_t i = 1; i < errors->values.cols; i++) {
        if (values[i] > values[worst] || isnan(values[worst]))
            worst = i;
    }
    return worst;
}
