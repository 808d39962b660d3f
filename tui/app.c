#include "tui/app.h"

#include "datasets/externals.h"
#include "datasets/registration.h"
#include "report/naming.h"
#include "tui/databases.h"
#include "tui/dispatch.h"
#include "tui/drill.h"
#include "tui/welcome.h"

App *app_new(Dataset *dataset, const ExplorerOptions *options, GError **error)
{
    g_autoptr(App) app = g_new0(App, 1);
    app->options = *options;
    app->slots = g_new0(ViewSlot, view_count());
    app->held_keys = g_array_new(false, false, sizeof(int));
    app->downloads = g_ptr_array_new();
    app->engine = engine_new(options->threads, engine_spare_bytes());
    engine_observe(app->engine);
    app->study = (LiveStudy){.study = study_at(0), .uses_store = options->uses_store};
    app->settings = app->given = options->settings;
    while (options->first_view && !g_str_equal(view_at(app->view)->name, options->first_view))
        app->view++;
    if (dataset)
        dataset_register(app->engine, dataset, &app->given, &SETTING_DATA);
    /* Only here, so that no command is ever run that the user did not give just now. */
    if (!externals_open(app->engine, options->settings, error))
        return NULL;
    if (dataset && (!databases_open(app->engine, &app->given, NULL, error) ||
                    !app_begin_with_data(app, app->given, error)))
        return NULL;
    slot_start(app, &app->welcome, &VIEW_WELCOME);
    databases_look_for_downloads(app);
    app_update(app);
    return g_steal_pointer(&app);
}

void slot_start(App *app, ViewSlot *slot, const View *view)
{
    *slot = (ViewSlot){.state = g_malloc0(view->state_size),
                       .focus = view->keeps_settings ? FOCUS_SETTINGS : 1};
    if (view->start)
        view->start(app, slot->state);
}

static void slot_clear(ViewSlot *slot, const View *view)
{
    if (slot->state && view->clear)
        view->clear(slot->state);
    g_clear_pointer(&slot->state, g_free);
}

Engine *app_close(App *app)
{
    engine_observe(app->engine);
    slot_clear(&app->drill, &VIEW_DRILL);
    slot_clear(&app->welcome, &VIEW_WELCOME);
    for (size_t i = 0; view_at(i); i++)
        slot_clear(&app->slots[i], view_at(i));
    history_clear(&app->history);
    g_array_unref(app->held_keys);
    g_ptr_array_unref(app->downloads);
    app_tasks_clear(app);
    g_free(app->slots);
    live_study_clear(&app->study);
    g_clear_pointer(&app->unplayed, clip_free);
    prompt_close(app);
    g_free(app->message);
    Engine *engine = app->engine;
    g_free(app);
    return engine;
}

void app_free(App *app)
{
    engine_free(app_close(app));
}

static bool awaits_data(const App *app, size_t index)
{
    return !app->dataset && !view_at(index)->needs_no_data;
}

const View *app_view(const App *app)
{
    if (!app->slots[app->view].state)
        return &VIEW_WELCOME;
    return app->drill.state ? &VIEW_DRILL : view_at(app->view);
}

ViewSlot *app_slot(App *app)
{
    if (!app->slots[app->view].state)
        return &app->welcome;
    return app->drill.state ? &app->drill : &app->slots[app->view];
}

void app_show_view(App *app, size_t index)
{
    slot_clear(&app->drill, &VIEW_DRILL);
    app->view = index;
}

Settings *app_view_settings(App *app, size_t index)
{
    void *state = app->slots[index].state;
    return state && view_at(index)->settings ? view_at(index)->settings(state) : &app->settings;
}

Settings *app_settings(App *app)
{
    return app_view_settings(app, app->view);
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
    return *app_view_settings(app, view_of_study(study));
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

void app_note_save(App *app, G_GNUC_UNUSED void *data)
{
    app->saves++;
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
    g_auto(GStrv) left_out = externals_remarks(&session->experiment);
    if (*left_out)
        app_tell(app, TONE_PLAIN, "%s", *left_out);
    if (session_save_error(session))
        app_tell(app, TONE_BAD, "The run was not saved: %s", session_save_error(session)->message);
}

size_t app_pane_count(App *app)
{
    const View *view = app_view(app);
    return view->panes_now ? view->panes_now(app_slot(app)->state) : view->pane_count;
}

static void update_views(App *app)
{
    if (awaits_data(app, app->view))
        app_want_data(app);
    if (app->dataset)
        live_study_follow(&app->study, app, app->settings, true);
    for (size_t i = 0; view_at(i); i++) {
        if (!app->slots[i].state && !awaits_data(app, i))
            slot_start(app, &app->slots[i], view_at(i));
    }
    for (size_t i = 0; view_at(i); i++) {
        if (app->slots[i].state && view_at(i)->update)
            view_at(i)->update(app, app->slots[i].state, i == app->view);
    }
    if (app->drill.state)
        VIEW_DRILL.update(app, app->drill.state, true);
    app_slot(app)->focus = MIN(app_slot(app)->focus, app_pane_count(app));
    app->order = ORDER_NONE;
}

void app_update(App *app)
{
    engine_observe(app->engine);
    app_tasks_update(app);
    update_views(app);
    if (app->held_keys->len > 0 && !prompt_is_waiting(app)) {
        const int key = g_array_index(app->held_keys, int, 0);
        g_array_remove_index(app->held_keys, 0);
        app_press(app, key);
    }
}

void app_press(App *app, int key)
{
    if (key == PRESS_NONE)
        return;
    if (key == PRESS_ESCAPE && prompt_is_waiting(app)) {
        prompt_stop_waiting(app);
        g_array_set_size(app->held_keys, 0);
    }
    if (prompt_is_waiting(app)) {
        g_array_append_val(app->held_keys, key);
        return;
    }
    g_clear_pointer(&app->message, g_free);
    dispatch_key(app, key);
    app_update(app);
}
