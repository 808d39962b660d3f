#include "experiment/trial.h"

#include "scores/score.h"

#include <math.h>

/* NAN if the directions do not allow the score. */
static double headline_of(const char *name, const Head *truth, const Head *guess)
{
    const Score *score = score_named(name);
    const Quantity *headline = score->quantities;
    g_autoptr(GArray) readings = readings_new();
    score->measure(&(Scoring){.truth = truth, .guess = guess}, readings);
    for (size_t i = 0; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        if (g_str_equal(reading->key, headline->key) &&
            (!headline->overall || g_str_equal(reading->column, headline->overall)))
            return reading->value;
    }
    return NAN;
}

Figures figures_between(const Head *truth, const Head *guess)
{
    return (Figures){.sd_db = headline_of("sd", truth, guess),
                     .relative_sd_db = headline_of("directional", truth, guess),
                     .quadrant_percent = headline_of("localization", truth, guess)};
}

static void *try_fold(const Call *call, size_t *bytes, GError **error)
{
    const Study *study = study_at(settings_choice(call->settings, &SETTING_STUDY));
    const Predictions *predictions = stage_get(call, study->predictions, error);
    const Heads *truths = predictions ? stage_get(call, &STAGE_EVERYWHERE, error) : NULL;
    const TrainingSet *training =
        truths ? stage_get(call, &STAGE_TRAINING_EVERYWHERE, error) : NULL;
    if (!training)
        return NULL;
    g_autoptr(GArray) trials = g_array_new(false, false, sizeof(Trial));
    for (size_t i = 0; i < predictions->subjects->len && !work_is_cancelled(&call->work); i++) {
        const Head *truth = &truths->at[g_array_index(predictions->subjects, uint32_t, i)];
        const Trial trial = {.method = figures_between(truth, &predictions->heads->at[i]),
                             .mean = figures_between(truth, training->mean)};
        g_array_append_val(trials, trial);
    }
    *bytes = trials->len * sizeof(Trial);
    return work_continues(&call->work, error) ? g_steal_pointer(&trials) : NULL;
}

const Stage STAGE_TRIALS = {.phase = "score",
                            .reads = SETTING_LIST(&SETTING_STUDY),
                            .compute = try_fold,
                            .free = (GDestroyNotify)g_array_unref};
