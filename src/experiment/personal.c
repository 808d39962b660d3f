#include "experiment/personal.h"

#include "experiment/layout.h"
#include "methods/measures/inputs.h"

#include <math.h>

/* Leaving out each subject of a large database in turn would take far longer than the prediction.
 */
enum { MAX_HELD_OUT = 15 };

static Settings like_measures(Settings settings, const Listener *listener, const Method *method)
{
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        const char *name = MEASURES[measure].choice.name;
        if (isnan(listener->measures.slots[measure]) &&
            !settings_include(settings, &SETTING_WITHOUT, name))
            settings = settings_toggled(settings, &SETTING_WITHOUT, name);
    }
    return settings_with(settings, &SETTING_CONDITIONS,
                         method == &METHOD_MEAN ? "none" : method->choice.name);
}

static Settings like_measurements(Settings settings, const Listener *listener, const Method *method,
                                  const Dataset *dataset)
{
    g_autoptr(GString) directions = g_string_new(NULL);
    for (size_t i = 0; i < listener->fitted; i++)
        layout_append_direction(
            directions, dataset->directions[g_array_index(listener->directions, uint32_t, i)]);
    g_autofree char *methods = g_strconcat(method->choice.name, ",mean", NULL);
    settings = settings_with(settings, &SETTING_METHODS, methods);
    settings = settings_with(settings, &SETTING_LAYOUT, "given");
    settings = settings_with(settings, &SETTING_DIRECTIONS, directions->str);
    return settings_with_number(settings, &SETTING_MEASUREMENTS, (long long)listener->fitted);
}

bool personal_prepare(Personal *personal, Engine *engine, Settings settings, Listener *listener,
                      const Method *method, GError **error)
{
    const Dataset *dataset = engine_data(engine, settings_text(settings, &SETTING_DATA));
    const Study *study = listener->measured ? &STUDY_FROM_MEASUREMENTS : &STUDY_FROM_MEASURES;
    settings = listener->measured ? like_measurements(settings, listener, method, dataset)
                                  : like_measures(settings, listener, method);
    const char *name = listener_adopt(engine, listener);

    Experiment *experiment = &personal->experiment;
    *personal = (Personal){.method = method};
    if (!experiment_choose_subjects(experiment, engine, study, settings, error))
        return false;
    const size_t people = cohort_known_people(experiment->cohort),
                 folds = settings_count(settings, &SETTING_FOLDS);
    experiment->staged = settings_with_number(experiment->staged, &SETTING_FOLDS,
                                              (long long)CLAMP(people, 2, folds));
    experiment->staged =
        settings_with_number(experiment->staged, &SETTING_FOLDS_AT_MOST, MAX_HELD_OUT);

    /* Measurements need no other subject to be held out for their own sake. */
    personal->can_expect =
        experiment_check(experiment, study->gives == USES_MEASURES ? error : NULL);
    if ((!personal->can_expect && study->gives == USES_MEASURES) ||
        !experiment_check_memory(experiment, error))
        return false;
    personal->prediction = experiment_predictions(experiment, method, FOLD_NOBODY, true);
    personal->prediction.settings =
        settings_with(personal->prediction.settings, &SETTING_LISTENER, name);
    return true;
}

void personal_add_trials(const Personal *personal, GArray *requests)
{
    if (personal->can_expect)
        experiment_add_requests(&personal->experiment, false, requests);
}

Estimate personal_expectation(const Result *result, const Method *method, Metric metric)
{
    return result_estimate(result, (Row){method->choice.name, result->counts.values[0]}, metric);
}
