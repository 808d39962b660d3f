#include "experiment/scoring.h"

#include "hrtf/decomposition.h"
#include "methods/anthropometric/conditions.h"

static const Score *score_in_hand(const Call *call)
{
    return score_at(settings_choice(call->settings, &SETTING_SCORE_IN_HAND));
}

/* Moves the readings into the array of Observation. */
static void observe(GArray *observations, Observation about, GArray *readings)
{
    for (size_t i = 0; i < readings->len; i++) {
        about.reading = g_array_index(readings, Reading, i);
        g_array_append_val(observations, about);
    }
    g_array_set_size(readings, 0);
}

static Head *intraconic_copy(const Grid *grid, const Head *head)
{
    Head *copy = head_new(head->directions, head->count, head->spectra_db.cols);
    intraconic_part(grid, head->spectra_db, copy->spectra_db);
    return copy;
}

static void *score_predictions(const Call *call, size_t *bytes, GError **error)
{
    const Predictions *predictions = predictions_in_hand(call, error);
    const Split *split = predictions ? stage_get(call, &STAGE_SPLIT, error) : NULL;
    if (!split)
        return NULL;
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    const bool is_on_grid = !predictions->truth && !settings_switch(call->settings, &SETTING_WHOLE);

    const Counts *counts = &predictions->counts;
    g_autoptr(GArray) observations = g_array_new(false, false, sizeof(Observation)),
                      readings = readings_new();
    for (size_t i = 0; i < predictions->heads->count && !work_is_cancelled(&call->work); i++) {
        const size_t subject = g_array_index(predictions->subjects, uint32_t, i / counts->length);
        const Head *guess = &predictions->heads->at[i],
                   *truth = predictions_truth(call, predictions, subject, error);
        if (!truth)
            return NULL;
        g_autoptr(Head) part = is_on_grid && scores_intraconic_part(call->settings)
                                   ? intraconic_copy(&cohort->grid, truth)
                                   : NULL;
        const Scoring scoring = {
            .settings = call->settings,
            .truth = part ? part : truth,
            .guess = guess,
            .is_scored = predictions->is_scored ? predictions->is_scored + i * guess->count : NULL,
            .grid = is_on_grid ? &cohort->grid : NULL};
        score_in_hand(call)->measure(&scoring, readings);
        observe(observations,
                (Observation){.method = method_of(call->settings)->choice.name,
                              .count = counts->values[i % counts->length],
                              .subject = subject - cohort->first_tested,
                              .person = split->cohort_people[subject] + 1},
                readings);
    }
    *bytes = observations->len * sizeof(Observation);
    return work_continues(&call->work, error) ? g_steal_pointer(&observations) : NULL;
}

const Stage STAGE_SCORES = {.phase = "score",
                            .reads = SETTING_LIST(&SETTING_STUDY, &SETTING_SCORE_IN_HAND),
                            .compute = score_predictions,
                            .free = (GDestroyNotify)g_array_unref};

static void *score_references(const Call *call, size_t *bytes, GError **error)
{
    const TrainingSet *strangers = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    const Heads *everyone = strangers ? stage_get(call, &STAGE_EVERYWHERE, error) : NULL;
    if (!everyone)
        return NULL;
    const Split *split = strangers->split;
    g_autofree Head *listeners = g_new(Head, split->test_count);
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < split->test_count; i++) {
        listeners[i] = everyone->at[split->test[i]];
        g_ptr_array_add(readings, readings_new());
    }
    score_in_hand(call)->measure_strangers(listeners, split->test_count, strangers->heads,
                                           strangers->count, (void *)readings->pdata);
    GArray *observations = g_array_new(false, false, sizeof(Observation));
    for (size_t i = 0; i < split->test_count; i++) {
        const size_t subject = split->test[i] - split->cohort->first_tested;
        observe(observations, (Observation){.method = ROW_STRANGER, .subject = subject},
                readings->pdata[i]);
        score_in_hand(call)->measure(
            &(Scoring){.settings = call->settings, .truth = &listeners[i], .guess = &listeners[i]},
            readings->pdata[i]);
        observe(observations, (Observation){.method = ROW_OWN_EARS, .subject = subject},
                readings->pdata[i]);
    }
    *bytes = observations->len * sizeof(Observation);
    return observations;
}

const Stage STAGE_REFERENCE_SCORES = {.phase = "score",
                                      .reads = SETTING_LIST(SPLIT_READS, &SETTING_SCORE_IN_HAND),
                                      .compute = score_references,
                                      .free = (GDestroyNotify)g_array_unref};
