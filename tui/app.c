#include "tui/app.h"

#include "datasets/registration.h"
#include "report/naming.h"
#include "tui/databases.h"

static bool has_subjects(const App *app, Settings settings)
{
    return experiment_choose_subjects(&(Experiment){0}, app->engine, app->study.study, settings,
                                      NULL);
}

/* Ours alone, if the subjects lack the measures that the paper's conditions need. */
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
    g_clear_error(&app->refusal);
    app->refusal = g_steal_pointer(&refusal);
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
        app_tell(app, TONE_PLAIN, "The subjects of %s lack the paper's measures: only Ridge runs.",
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
    if (!start_or_refuse(app, settings, error))
        return false;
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

App *app_new(Dataset *dataset, const ExplorerOptions *options, GError **error)
{
    g_autoptr(App) app = g_new0(App, 1);
    app->slots = g_new0(ViewSlot, view_count());
    app->engine = engine_new(options->threads, engine_spare_bytes());
    engine_observe(app->engine);
    app->study = (LiveStudy){.study = &STUDY_FROM_MEASURES, .uses_store = options->uses_store};
    app->given = options->settings;
    dataset_register(app->engine, dataset, &app->given, &SETTING_DATA);
    if (!databases_open(app->engine, &app->given, NULL, error) ||
        !start_or_refuse(app, first_settings(app, app->given, options), error))
        return NULL;
    note_dataset(app);
    for (size_t i = 0; view_at(i); i++) {
        app->slots[i].state = g_malloc0(view_at(i)->state_size);
        app->slots[i].focus = view_at(i)->keeps_settings_open ? FOCUS_SETTINGS : 1;
        if (view_at(i)->start)
            view_at(i)->start(app, app->slots[i].state);
    }
    app_update(app);
    return g_steal_pointer(&app);
}

Engine *app_close(App *app)
{
    engine_observe(app->engine);
    for (size_t i = 0; view_at(i) && app->slots[i].state; i++) {
        if (view_at(i)->clear)
            view_at(i)->clear(app->slots[i].state);
        g_free(app->slots[i].state);
    }
    chores_clear(app);
    app_tasks_clear(app);
    prediction_writer_clear(&app->predictions);
    g_free(app->slots);
    live_study_clear(&app->study);
    g_clear_error(&app->refusal);
    g_free(app->path_to_replace);
    g_clear_pointer(&app->prompt, prompt_free);
    g_free(app->message);
    Engine *engine = app->engine;
    g_free(app);
    return engine;
}

void app_free(App *app)
{
    engine_free(app_close(app));
}

const View *app_view(const App *app)
{
    return view_at(app->view);
}

ViewSlot *app_slot(App *app)
{
    return &app->slots[app->view];
}

Settings *app_settings(App *app)
{
    return app_view(app)->settings ? app_view(app)->settings(app_slot(app)->state) : &app->settings;
}

size_t view_of_study(const Study *study)
{
    size_t index = 0;
    while (view_at(index)->study != study)
        index++;
    return index;
}

Settings app_study_settings(App *app, const Study *study)
{
    const size_t index = view_of_study(study);
    return view_at(index)->settings ? *view_at(index)->settings(app->slots[index].state)
                                    : app->settings;
}

const Result *app_study(const App *app)
{
    return app->study.session->result;
}

const Experiment *app_experiment(const App *app)
{
    return &app->study.session->experiment;
}

bool app_view_can_work(const App *app)
{
    return app->study.session || !app_view(app)->needs_study;
}

bool app_has_settings(const App *app)
{
    return view_settings(app_view(app)) && (app_view(app)->study || app_view_can_work(app));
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
    Settings changed = settings;
    const View *view = app_view(app);
    if (!(view->accept ? view->accept(app, app_slot(app)->state, &changed, error)
                       : accept_for_study_1(app, changed, error)))
        return false;
    *app_settings(app) = changed;
    return true;
}

void app_tell(App *app, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(app->message);
    app->message = naming_in_quotes(text);
    app->message_tone = tone;
}

void app_follow(App *app, Session *session)
{
    session_update(session);
    if (!session_is_settled(session) || session->is_reported)
        return;
    session->is_reported = true;
    app->saves += run_state(session->run) == RUN_FINISHED && !session->was_saved_before;
    g_autofree char *remarks = app->has_told_remarks ? NULL : dataset_remarks(app->dataset);
    app->has_told_remarks |= remarks != NULL;
    if (remarks)
        app_tell(app, TONE_PLAIN, "%s", remarks);
    if (session_save_error(session))
        app_tell(app, TONE_BAD, "The run was not saved: %s", session_save_error(session)->message);
}

static void follow_study(App *app)
{
    g_autoptr(GError) error = NULL;
    const Session *session = app->study.session;
    if (app->order == ORDER_CANCEL)
        run_cancel(session->run);
    const bool is_stopped =
        run_state(session->run) == RUN_CANCELLED || run_state(session->run) == RUN_FAILED;
    if (app->order == ORDER_RESUME && is_stopped &&
        !live_study_start(&app->study, app->engine, app->settings, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
    app_follow(app, app->study.session);
}

static size_t pane_count(App *app)
{
    const View *view = app_view(app);
    return view->panes_now ? view->panes_now(app_slot(app)->state) : view->pane_count;
}

void app_update(App *app)
{
    engine_observe(app->engine);
    chores_update(app);
    app_tasks_update(app);
    prediction_writer_update(&app->predictions, app);
    if (app->study.session)
        follow_study(app);
    for (size_t i = 0; view_at(i); i++) {
        if (view_at(i)->update)
            view_at(i)->update(app, app->slots[i].state, i == app->view);
    }
    app_slot(app)->focus = MIN(app_slot(app)->focus, pane_count(app));
    app->order = ORDER_NONE;
}

static void change_pane(App *app, G_GNUC_UNUSED void *state, int key)
{
    const size_t first = view_settings(app_view(app)) ? FOCUS_SETTINGS : 1;
    ViewSlot *slot = app_slot(app);
    slot->focus = first + cycle(slot->focus - first, pane_count(app) + 1 - first, key);
}

static void give_order(App *app, G_GNUC_UNUSED void *state, int key)
{
    app->order = key == PRESS_ESCAPE ? ORDER_CANCEL : ORDER_RESUME;
}

static void show_help(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->shows_help = true;
    app->help_scroll = (Scroll){0};
}

static void quit(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->wants_to_quit = true;
}

/* The terminal itself acts on the keys that have no function here. */
const Action GLOBAL_ACTIONS[] = {
    {{PRESS_TAB}, "pane", "Go to the next pane", change_pane},
    {{PRESS_BACK_TAB}, NULL, "Go to the pane before", change_pane},
    {{PRESS_ESCAPE}, NULL, "Cancel what is being computed", give_order},
    {{'r'}, NULL, "Resume it", give_order},
    {{'D'}, NULL, "Switch to another database", ask_for_home_database},
    {{'e'}, "export", "Export the table or the plot", ask_for_export},
    {{PRESS_REPAINT}, NULL, "Repaint the screen", NULL},
    {{PRESS_SUSPEND}, NULL, "Suspend to the shell", NULL},
    {{'?'}, "help", "Show this help", show_help},
    {{'q'}, "quit", "Quit", quit},
    {{0}, NULL, NULL, NULL},
};

size_t app_actions(App *app, const Action **tables)
{
    size_t count = 0;
    if (app_has_settings(app) && app_slot(app)->focus == FOCUS_SETTINGS)
        tables[count++] = SETTINGS_ACTIONS;
    if (app_view_can_work(app))
        tables[count++] = app_view(app)->actions;
    tables[count++] = GLOBAL_ACTIONS;
    return count;
}

static const Action *find_action(App *app, int key)
{
    const Action *tables[APP_ACTION_TABLES];
    for (size_t i = 0, count = app_actions(app, tables); i < count; i++) {
        for (const Action *action = tables[i]; action->help; action++) {
            for (size_t j = 0; j < ACTION_MAX_KEYS; j++) {
                if (action->keys[j] == key)
                    return action;
            }
        }
    }
    return NULL;
}

static void press_outside_prompt(App *app, int key)
{
    if (app->shows_help) {
        scroll_by_key(&app->help_scroll, key);
        app->shows_help = key >= PRESS_UP && key <= PRESS_PAGE_DOWN;
    } else if (key >= '1' && key <= '9' && view_at((size_t)(key - '1'))) {
        app->view = (size_t)(key - '1');
    } else {
        const Action *action = find_action(app, key);
        if (action && action->run)
            action->run(app, app_slot(app)->state, key);
    }
}

void app_press(App *app, int key)
{
    if (key == PRESS_NONE)
        return;
    g_clear_pointer(&app->message, g_free);
    if (app->prompt)
        prompt_press(app, key);
    else
        press_outside_prompt(app, key_without_vi(key));
    app_update(app);
}
