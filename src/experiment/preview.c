#include "experiment/preview.h"

#include "methods/anthropometric/regression.h"
#include "scores/score.h"

/* A fold's time goes with its memory. With this much it takes about half a second on one core. */
static const size_t QUICK_BYTES = 240000000;

/* The time of a larger network hardly falls with the directions. */
enum { QUICK_HIDDEN = 60 };

/* An embedding that keeps distances, and so their units, solves one problem for its largest
 * eigenvalues, and its time goes with its memory. The others iterate. */
static bool iterates(const Method *method)
{
    return method->embedder && !method->embedder->keeps_units;
}

static bool is_slow(const Experiment *experiment, const Method *method)
{
    const Settings settings = experiment->staged;
    const Footprint footprint = experiment_footprint(experiment, method);
    if (method->external)
        return false;
    if (iterates(method) || footprint.kept + footprint.each_fold > QUICK_BYTES)
        return true;
    g_auto(GStrv) parts = sub_bands(settings);
    if (method->embedder && g_strv_length(parts) > 1)
        return true;
    return method_reads(method, settings, &SETTING_HIDDEN) &&
           settings_count(settings, &SETTING_HIDDEN) > QUICK_HIDDEN;
}

static Settings at_most(Settings settings, const Setting *setting, int most)
{
    const int number = settings_number(settings, setting);
    return number == 0 || number > most ? settings_with_number(settings, setting, most) : settings;
}

static Experiment thinned(const Experiment *experiment, const GPtrArray *methods)
{
    Settings settings = cohort_thinned(experiment->engine, experiment->staged);
    bool any_iterates = false;
    for (size_t i = 0; i < methods->len; i++)
        any_iterates |= iterates(methods->pdata[i]);
    if (any_iterates)
        settings = cohort_thinned(experiment->engine, settings);
    settings = settings_with(settings, &SETTING_METRICS, SETTING_METRICS.initial);
    settings = settings_with(settings, &SETTING_REPEATS, SETTING_REPEATS.initial);
    settings =
        at_most(settings, &SETTING_LANDMARKS, settings_number((Settings){0}, &SETTING_LANDMARKS));
    Experiment thin = *experiment;
    thin.staged = at_most(settings, &SETTING_HIDDEN, QUICK_HIDDEN);
    thin.cohort = cohort_of(thin.engine, thin.staged);
    return thin;
}

StudyPreview *preview_new(const Experiment *experiment, GArray *requests)
{
    if (experiment->study->uses_own_directions)
        return NULL;
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    const Experiment thin = thinned(experiment, methods);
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

    g_free(preview);
}
