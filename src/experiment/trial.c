#include "experiment/trial.h"

#include "scores/score.h"

TrialErrors figures_between(const Head *truth, const Head *guess)
{
    return (TrialErrors){.sd_db = score_headline(score_named("sd"), truth, guess),
                         .relative_sd_db = score_headline(score_named("directional"), truth, guess),
                         .quadrant_percent =
                             score_headline(score_named("localization"), truth, guess)};
}

static void *try_fold(const Call *call, size_t *bytes, GError **error)
{
    const Predictions *predictions = predictions_in_hand(call, error);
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
