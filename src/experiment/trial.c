#include "experiment/trial.h"

#include "scores/score.h"

#include <math.h>

static double quadrant_percent(const Head *truth, const Head *guess)
{
    const Score *score = score_named("localization");
    g_autoptr(GArray) readings = readings_new();
    score->measure(&(Scoring){.truth = truth, .guess = guess}, readings);
    for (size_t i = 0; i < readings->len; i++) {
        if (g_str_equal(g_array_index(readings, Reading, i).key, score->quantities->key))
            return g_array_index(readings, Reading, i).value;
    }
    return NAN;
}

KERNEL static void add_ear(const Head *truth, const Head *guess, Ear ear, Figures *figures)
{
    const size_t first = PAPER_FIRST_BIN - FULL_FIRST_BIN;
    float true_db[FULL_BINS], guessed_db[FULL_BINS];
    head_mean_spectrum(truth, ear, true_db);
    head_mean_spectrum(guess, ear, guessed_db);
    for (size_t i = 0; i < truth->count; i++) {
        const float *one = head_spectrum(truth, ear, i), *other = head_spectrum(guess, ear, i);
        float whole = 0, relative = 0;
        for (size_t bin = first; bin < first + PAPER_BINS; bin++) {
            const float gap = other[bin] - one[bin], own = gap - (guessed_db[bin] - true_db[bin]);
            whole += gap * gap;
            relative += own * own;
        }
        figures->sd_db += sqrt((double)whole / PAPER_BINS) / (double)(EAR_COUNT * truth->count);
        figures->relative_sd_db +=
            sqrt((double)relative / PAPER_BINS) / (double)(EAR_COUNT * truth->count);
    }
}

Figures figures_between(const Head *truth, const Head *guess)
{
    Figures figures = {.quadrant_percent = quadrant_percent(truth, guess)};
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        add_ear(truth, guess, ear, &figures);
    return figures;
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
