/* Putting study 1, and with it every view, on a database and on settings. */
#include "tui/app.h"
#include "tui/databases.h"

static bool has_subjects(const App *app, Settings settings)
{
    return experiment_choose_subjects(&(Experiment){0}, app->engine, app->study.study, settings,
                                      NULL);
}

/* Ours alone, if the subjects lack the features that the paper's conditions need. */
static Settings with_possible_conditions(const App *app, Settings settings)
{
    const Settings ours = settings_with(settings, &SETTING_CONDITIONS, "ridge");
    return !has_subjects(app, settings) && has_subjects(app, ours) ? ours : settings;
}

static Settings with_possible_folds(const App *app, Settings settings)
{
    Experiment experiment;
    if (!experiment_choose_subjects(&experiment, app->engine, app->study.study, settings, NULL))
        return settings;
    const size_t people = cohort_known_people(experiment.cohort),
                 folds = settings_count(settings, &SETTING_FOLDS);
    return settings_with_number(settings, &SETTING_FOLDS, (long long)CLAMP(people, 2, folds));
}

/* Study 1 may have no use for data that the other views have. */
static bool start_or_refuse(App *app, Settings settings, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (!live_study_start(&app->study, app->engine, settings, &refusal) &&
        error_is(refusal, ERROR_USAGE)) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    if (refusal)
        live_study_clear(&app->study);
    app->study.refusal = g_steal_pointer(&refusal);
    app->settings = settings;
    return true;
}

static void note_dataset(App *app)
{
    const Dataset *dataset = engine_data(app->engine, settings_text(app->settings, &SETTING_DATA));
    const bool is_new = dataset != app->dataset;
    app->dataset = dataset;
    app->has_told_remarks &= !is_new;
    if (app->wanted_conditions && app->study.session)
        app_tell(app, TONE_PLAIN,
                 "The subjects of %s lack the paper's body measurements: only Ridge runs.",
                 dataset->name);
    else if (is_new && dataset->absent->len > 0)
        app_tell(app, TONE_PLAIN, "Subjects left out: %u. earmap info says why.",
                 dataset->absent->len);
}

bool app_move_to_data(App *app, Settings settings, GError **error)
{
    const char *wanted = settings_text(settings, &SETTING_CONDITIONS);
    const Settings everyone =
        with_possible_conditions(app, settings_with(settings, &SETTING_SUBJECTS, "all"));
    settings = with_possible_conditions(app, settings);
    settings = with_possible_folds(app, has_subjects(app, settings) ? settings : everyone);
    const Settings before = app->settings;
    if (!start_or_refuse(app, settings, error))
        return false;
    history_note(&app->history, view_of_study(app->study.study), before, settings);
    const bool is_bent = !g_str_equal(wanted, settings_text(settings, &SETTING_CONDITIONS));
    app->wanted_conditions = is_bent ? wanted : NULL;
    note_dataset(app);
    return true;
}

/* What the user left open: the paper's conditions and ours, and quadrant errors beside SD. */
static Settings first_settings(App *app, Settings settings, const ExplorerOptions *options)
{
    if (options->chooses_conditions) {
        settings = settings_toggled(settings, &SETTING_CONDITIONS, "ridge");
        if (!has_subjects(app, settings))
            app->wanted_conditions = settings_text(settings, &SETTING_CONDITIONS);
        settings = with_possible_conditions(app, settings);
    }
    if (options->chooses_scores)
        settings = settings_toggled(settings, &SETTING_METRICS, "localization");
    return options->chooses_folds ? with_possible_folds(app, settings) : settings;
}

bool app_begin_with_data(App *app, Settings given, GError **error)
{
    if (!start_or_refuse(app, first_settings(app, given, &app->options), error))
        return false;
    app->given = given;
    note_dataset(app);
    return true;
}

bool app_want_data(App *app)
{
    if (!app->dataset && app->options.database && !app->has_asked_for_data)
        change_database(app, &SETTING_DATA, app->options.database);
    app->has_asked_for_data = true;
    return app->dataset || databases_are_opening(app);
}

static bool accept_for_study_1(App *app, Settings settings, GError **error)
{
    if (app->study.session ? !live_study_start(&app->study, app->engine, settings, error)
                           : !start_or_refuse(app, settings, error))
        return false;
    if (!g_str_equal(settings_text(settings, &SETTING_CONDITIONS),
                     settings_text(app->settings, &SETTING_CONDITIONS)))
        app->wanted_conditions = NULL;
    return true;
}

bool app_change_settings(App *app, Settings settings, GError **error)
{
    const Settings before = *app_settings(app);
    Settings changed = settings;
    const View *view = view_at(app->view);
    if (!(view->accept ? view->accept(app, app->slots[app->view].state, &changed, error)
                       : accept_for_study_1(app, changed, error)))
        return false;
    *app_settings(app) = changed;
    history_note(&app->history, app->view, before, changed);
    return true;
}

bool app_try_settings(App *app, Settings settings)
{
    g_autoptr(GError) error = NULL;
    if (!settings_equal(settings, *app_settings(app)) &&
        !app_change_settings(app, settings, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
    return !error;
}
