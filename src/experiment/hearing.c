#include "experiment/hearing.h"

#include "experiment/layout.h"
#include "experiment/predictions.h"
#include "scores/score.h"

static void hearing_clear(void *data)
{
    for (size_t i = 0; i < THROUGH_COUNT; i++)
        g_clear_pointer(&((SubjectHearing *)data)->answers[i], polar_answers_free);
}

static void *hear(const Call *call, size_t *bytes, GError **error)
{
    const Predictions *predictions = predictions_in_hand(call, error);
    const TrainingSet *training =
        predictions ? stage_get(call, &STAGE_TRAINING_EVERYWHERE, error) : NULL;
    const Heads *everyone = training ? stage_get(call, &STAGE_EVERYWHERE, error) : NULL;
    if (!everyone)
        return NULL;
    g_autoptr(GArray) hearings = g_array_new(false, true, sizeof(SubjectHearing));
    g_array_set_clear_func(hearings, hearing_clear);
    g_array_set_size(hearings, predictions->subjects->len);
    for (size_t i = 0; i < hearings->len; i++) {
        SubjectHearing *hearing = &g_array_index(hearings, SubjectHearing, i);
        hearing->subject = g_array_index(predictions->subjects, uint32_t, i);
        const Head *listener = &everyone->at[hearing->subject];
        const Head *heads[THROUGH_COUNT] = {listener, training->mean, &predictions->heads->at[i]};
        for (size_t through = 0; through < THROUGH_COUNT; through++) {
            hearing->answers[through] = polar_answers_of(listener, heads[through], 0);
            if (!hearing->answers[through])
                return fail_null(error, ERROR_DATA,
                                 "too few of the directions are near the median plane for the "
                                 "localization model");
            hearing->quadrant_percent[through] =
                score_headline(score_named("localization"), listener, heads[through]);
            *bytes += matrix_bytes(hearing->answers[through]->chances);
        }
    }
    return g_steal_pointer(&hearings);
}

static const Stage STAGE_HEARING = {.phase = "score",
                                    .reads = SETTING_LIST(&SETTING_STUDY),
                                    .compute = hear,
                                    .free = (GDestroyNotify)g_array_unref};

Request hearing_request(const Experiment *experiment, const Method *method, size_t fold,
                        size_t count)
{
    Settings settings = experiment_predictions(experiment, method, (int)fold, true).settings;
    if (count > 0)
        settings = settings_with_number(settings, &SETTING_MEASUREMENTS, (long long)count);
    return (Request){.stage = &STAGE_HEARING, .settings = settings};
}
