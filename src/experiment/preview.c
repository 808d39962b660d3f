#include "experiment/preview.h"

#include "manifold/embedding_settings.h"
#include "scores/score.h"

/* A fold's time goes with its memory. With this much it takes about half a second on one core. */
static const size_t QUICK_BYTES = 240000000;

static bool is_slow(const Experiment *experiment, const Method *method)
{
    const Footprint footprint = experiment_footprint(experiment, method);
    return footprint.kept + footprint.each_fold > QUICK_BYTES;
}

static Experiment thinned(const Experiment *experiment)
{
    Experiment thin = *experiment;
    thin.staged = settings_with(cohort_thinned(thin.engine, thin.staged), &SETTING_METRICS,
                                SETTING_METRICS.initial);
    thin.cohort = cohort_of(thin.engine, thin.staged);
    const size_t landmarks = settings_count(thin.staged, &SETTING_LANDMARKS);
    if (landmarks == 0 || landmarks > settings_count((Settings){0}, &SETTING_LANDMARKS))
        thin.staged = settings_with(thin.staged, &SETTING_LANDMARKS, SETTING_LANDMARKS.initial);
    return thin;
}

StudyPreview *preview_new(const Experiment *experiment, GArray *requests)
{
    if (experiment->study->uses_own_directions)
        return NULL;
    const Experiment thin = thinned(experiment);
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    g_autoptr(GArray) folds = experiment_folds(experiment);
    const int fold = (int)g_array_index(folds, uint32_t, 0);
    for (size_t i = 0; i < methods->len; i++) {
        if (!is_slow(experiment, methods->pdata[i]))
            continue;
        if (requests->len == 0)
            experiment_add_job(&thin, &METHOD_MEAN, fold, false, requests);
        experiment_add_job(&thin, methods->pdata[i], fold, false, requests);
    }
    if (requests->len == 0)
        return NULL;
    StudyPreview *preview = g_new(StudyPreview, 1);
    *preview = (StudyPreview){
        .experiment = thin, .result = result_for(&thin), .request_count = requests->len};
    return preview;
}

void preview_free(StudyPreview *preview)
{
    result_unref(preview->result);
    g_free(preview->is_taken);
    g_free(preview);
}

void preview_update(StudyPreview *preview, const Run *run)
{
    if (!preview->is_taken) {
        preview->is_taken = g_new(bool, run_length(run));
        for (size_t i = 0; i < run_length(run); i++)
            preview->is_taken[i] = i >= preview->request_count;
    }
    result_take(preview->result, &preview->experiment, run, preview->is_taken);
}
