#include "experiment/predictions.h"

#include "base/lists.h"
#include "methods/contrast.h"
#include "methods/time_differences.h"

const Setting SETTING_WHOLE = {.name = "whole", .kind = &KIND_SWITCH, .initial = "off"};

static const Choice *contrast_choice(size_t index)
{
    static const Choice choices[] = {{"none", "none", NULL}, {"natural", "natural", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_CONTRAST = {
    .name = "contrast",
    .kind = &KIND_CHOICE,
    .initial = "none",
    .label = "Contrast",
    .help = "natural makes predictions, except the mean, vary with direction as real ears do",
    .choice = contrast_choice};

Predictions *predictions_new(Heads *heads, const Counts *counts, const Split *split)
{
    Predictions *predictions = g_atomic_rc_box_new0(Predictions);
    predictions->heads = heads;
    predictions->counts = *counts;
    predictions->subjects =
        g_array_append_vals(indexes_new(), split->test, (unsigned)split->test_count);
    return predictions;
}

static void predictions_clear(void *data)
{
    Predictions *predictions = data;
    heads_free(predictions->heads);
    g_array_unref(predictions->subjects);
    g_clear_pointer(&predictions->measured, g_array_unref);
    g_clear_pointer(&predictions->truth, head_free);
    g_free(predictions->is_scored);
}

void predictions_unref(Predictions *predictions)
{
    g_atomic_rc_box_release_full(predictions, predictions_clear);
}

const Predictions *predictions_in_hand(const Call *call, GError **error)
{
    return stage_get(call, study_of(call->settings)->predictions, error);
}

const Head *predictions_truth(const Call *call, const Predictions *predictions, size_t subject,
                              GError **error)
{
    if (predictions->truth)
        return predictions->truth;
    const bool is_whole = settings_switch(call->settings, &SETTING_WHOLE);
    const Heads *everyone = stage_get(call, is_whole ? &STAGE_EVERYWHERE : &STAGE_ON_GRID, error);
    return everyone ? &everyone->at[subject] : NULL;
}

static void *learn_contrast(const Call *call, size_t *bytes, GError **error)
{
    const bool is_whole = settings_switch(call->settings, &SETTING_WHOLE);
    const TrainingSet *training =
        stage_get(call, is_whole ? &STAGE_TRAINING_EVERYWHERE : &STAGE_TRAINING_ON_GRID, error);
    if (!training)
        return NULL;
    *bytes = matrix_bytes(training->mean->spectra_db); /* at most */
    return contrast_of(training->heads, training->split->home_count);
}

static const Stage STAGE_CONTRAST = {.phase = "contrast",
                                     .reads = SETTING_LIST(SPLIT_READS, &SETTING_WHOLE),
                                     .compute = learn_contrast,
                                     .free = (GDestroyNotify)contrast_free};

bool predictions_restore_contrast(const Call *call, const Heads *heads, GError **error)
{
    if (!wants_natural_contrast(call->settings))
        return true;
    const Contrast *contrast = stage_get(call, &STAGE_CONTRAST, error);
    for (size_t i = 0; contrast && i < heads->count && !work_is_cancelled(&call->work); i++)
        contrast_restore(contrast, &heads->at[i]);
    return contrast && work_continues(&call->work, error);
}

void predict_itds(const Call *call, const TrainingSet *training, const Anthropometry *anthropometry,
                  const Head *head)
{
    if (method_of(call->settings)->uses == USES_NOTHING) {
        itds_by_mean(training->heads, training->count, head->itds_us);
        return;
    }
    const Split *split = training->split;
    g_autofree const Anthropometry **theirs = g_new(const Anthropometry *, training->count);
    for (size_t i = 0; i < training->count; i++)
        theirs[i] = &cohort_subject(split->cohort, split->training[i])->anthropometry;
    itds_by_anthropometry(training->heads, theirs, training->count, anthropometry, head->itds_us);
}
