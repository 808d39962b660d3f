#include "experiment/personal.h"

#include "experiment/layout.h"
#include "experiment/trial.h"
#include "methods/anthropometric/inputs.h"

#include <math.h>

/* Leaving out each subject of a large database in turn would take far longer than
 * the prediction. */
enum { MAX_HELD_OUT = 15 };

/* Slopes of the relative error and of the quadrant errors on the misfit, over listeners of HUTUBS
 * and SONICOM in quiet and noisy simulated rooms. The mean's errors hardly change with it. */
static const double SD_PER_MISFIT = 0.24, QUADRANTS_PER_MISFIT = 6;

static Settings like_anthropometry(Settings settings, const Listener *listener,
                                   const Method *method)
{
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        if (isnan(listener->anthropometry.slots[feature]))
            settings =
                settings_including(settings, &SETTING_WITHOUT, FEATURES[feature].choice.name);
    }
    return settings_with(settings, &SETTING_CONDITIONS,
                         method == &METHOD_MEAN ? "none" : method->choice.name);
}

static Settings like_measured_directions(Settings settings, const Listener *listener,
                                         const Method *method, const Dataset *dataset)
{
    g_autoptr(GString) directions = g_string_new(NULL);
    for (size_t i = 0; i < listener->fitted; i++)
        layout_append_direction(
            directions, dataset->directions[g_array_index(listener->directions, uint32_t, i)]);
    settings = settings_with(settings, &SETTING_METHODS, method->choice.name);
    settings = settings_with(settings, &SETTING_LAYOUT, "given");
    settings = settings_with(settings, &SETTING_DIRECTIONS, directions->str);
    return settings_with_number(settings, &SETTING_MEASUREMENTS, (long long)listener->fitted);
}

bool personal_everyone(Engine *engine, Settings settings, Request *request, GError **error)
{
    Experiment experiment;
    if (!experiment_choose_subjects(&experiment, engine, &STUDY_SPARSE, settings, error))
        return false;
    *request = (Request){.stage = &STAGE_TRAINING_EVERYWHERE,
                         .settings = experiment_case(&experiment, &METHOD_MEAN, FOLD_NOBODY)};
    return true;
}

const Method *personal_usual_method(bool has_measured_directions)
{
    return method_named(has_measured_directions ? "hybrid" : "ridge");
}

/* Unlike a study's row for it, the mean gets the contrast that was asked for. */
static Settings settings_for_fold(const Personal *personal, int fold)
{
    const Experiment *experiment = &personal->experiment;
    return settings_with(experiment_predictions(experiment, personal->method, fold, true).settings,
                         &SETTING_CONTRAST, settings_text(experiment->settings, &SETTING_CONTRAST));
}

bool personal_prepare(Personal *personal, Engine *engine, Settings settings, Listener *listener,
                      const Method *method, GError **error)
{
    const Dataset *dataset = engine_data(engine, settings_text(settings, &SETTING_DATA));
    const Study *study = listener->measured ? &STUDY_SPARSE : &STUDY_ANTHROPOMETRIC;
    settings = listener->measured ? like_measured_directions(settings, listener, method, dataset)
                                  : like_anthropometry(settings, listener, method);
    const char *name = listener_register(engine, listener);

    Experiment *experiment = &personal->experiment;
    *personal = (Personal){.method = method, .listener = engine_data(engine, name)};
    if (!experiment_choose_subjects(experiment, engine, study, settings, error))
        return false;
    const size_t people = cohort_known_people(experiment->cohort),
                 folds = settings_count(settings, &SETTING_FOLDS);
    experiment->staged = settings_with_number(experiment->staged, &SETTING_FOLDS,
                                              (long long)CLAMP(people, 2, folds));
    experiment->staged =
        settings_with_number(experiment->staged, &SETTING_FOLDS_AT_MOST, MAX_HELD_OUT);

    /* Measurements need no other subject to be held out for their own sake. */
    const bool can_hold_out = experiment_check(experiment, study->leaves_one_out ? NULL : error);
    if ((!can_hold_out && !study->leaves_one_out) || !experiment_check_memory(experiment, error))
        return false;
    personal->can_expect = can_hold_out && !dataset->is_simulated;
    personal->prediction =
        (Request){.stage = study->predictions,
                  .settings = settings_with(settings_for_fold(personal, FOLD_NOBODY),
                                            &SETTING_LISTENER, name)};
    return true;
}

Head *personal_head(const Listener *listener, const Predictions *predictions)
{
    Head *head = head_copy(predictions->heads->at);
    head_colour(head, 0, listener->own_colour_db);
    return head;
}

void personal_add_trials(const Personal *personal, GArray *requests)
{
    if (!personal->can_expect)
        return;
    g_autoptr(GArray) folds = experiment_folds(&personal->experiment);
    for (size_t i = 0; i < folds->len; i++) {
        Settings settings = settings_for_fold(personal, (int)g_array_index(folds, uint32_t, i));
        if (personal->listener->measured)
            settings = settings_with_treatment(settings, &personal->listener->treatment);
        requests_add(requests, (Request){.stage = &STAGE_TRIALS, .settings = settings});
    }
}

static GArray *trials_of(const Run *run)
{
    GArray *all = g_array_new(false, false, sizeof(Trial));
    for (size_t i = 0; i < run_length(run); i++) {
        const GArray *trials = run_value(run, i);
        if (trials && run_request(run, i)->stage == &STAGE_TRIALS)
            g_array_append_vals(all, trials->data, trials->len);
    }
    return all;
}

/* Ears or rooms that are unlike the database's show in how well the measurements predict each
 * other. */
static void allow_for_misfit(Outlook *outlook, double misfit)
{
    const double excess = misfit > 1 ? misfit - 1 : 0;
    outlook->allowance_db = SD_PER_MISFIT * excess * outlook->sd_db;
    outlook->sd_db += outlook->allowance_db;
    outlook->quadrant_percent += QUADRANTS_PER_MISFIT * excess;
}

Outlook personal_outlook(const Personal *personal, const Run *run, bool is_equalized)
{
    enum { SD, MEAN_SD, QUADRANTS, MEAN_QUADRANTS, FIGURES };
    const Treatment *treatment = &personal->listener->treatment;
    const bool is_relative = is_equalized || treatment->is_coloured || treatment->is_mismatched;
    g_autoptr(GArray) trials = trials_of(run);
    const size_t count = trials->len;
    g_autofree double *values = g_new(double, (FIGURES * count + 1));
    for (size_t i = 0; i < count; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        values[SD * count + i] = is_relative ? trial->method.relative_sd_db : trial->method.sd_db;
        values[MEAN_SD * count + i] = is_relative ? trial->mean.relative_sd_db : trial->mean.sd_db;
        values[QUADRANTS * count + i] = trial->method.quadrant_percent;
        values[MEAN_QUADRANTS * count + i] = trial->mean.quadrant_percent;
    }
    Estimate estimates[FIGURES];
    for (size_t i = 0; i < FIGURES; i++)
        estimates[i] = estimate_mean(values + i * count, count);
    Outlook outlook = {.count = count,
                       .is_relative = is_relative,
                       .has_contrast = wants_natural_contrast(personal->experiment.settings),
                       .sd_db = estimates[SD].mean,
                       .margin_db = estimates[SD].margin,
                       .mean_sd_db = estimates[MEAN_SD].mean,
                       .quadrant_percent = estimates[QUADRANTS].mean,
                       .mean_quadrant_percent = estimates[MEAN_QUADRANTS].mean};
    allow_for_misfit(&outlook, personal->listener->misfit);
    return outlook;
}
