#include "tui/app.h"

#include "base/memory.h"

/* Stages of earlier settings are kept up to this, or a quarter of the free memory. */
static const size_t SPARE_BYTES = (size_t)600 << 20;

App *app_new(const Dataset *dataset, const Settings *settings, size_t threads, GError **error)
{
    g_autoptr(App) app = g_new0(App, 1);
    const size_t spare_bytes = memory_available() / 4;
    app->dataset = dataset;
    app->settings = *settings;
    app->engine = engine_new(dataset, threads, MIN(spare_bytes, SPARE_BYTES));
    if (!study_session_start(&app->study, app->engine, settings, error))
        return NULL;
    for (size_t i = 0; view_at(i); i++) {
        app->slots[i].state = g_malloc0(view_at(i)->state_size);
        app->slots[i].focus = view_at(i)->keeps_settings_open ? FOCUS_SETTINGS : 1;
        if (view_at(i)->start)
            view_at(i)->start(app, app->slots[i].state);
    }
    return g_steal_pointer(&app);
}

void app_free(App *app)
{
    for (size_t i = 0; app->slots[i].state; i++) {
        if (view_at(i)->clear)
            view_at(i)->clear(app->slots[i].state);
        g_free(app->slots[i].state);
    }
    study_session_clear(&app->study);
    engine_free(app->engine);
    g_clear_pointer(&app->prompt, prompt_free);
    g_free(app->message);
    g_free(app);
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

bool app_change_settings(App *app, const Settings *settings, GError **error)
{
    Settings *current = app_settings(app);
    if (current == &app->settings &&
        (app->is_paused || !settings_equal(settings, current, FOR_STUDY)) &&
        !study_session_start(&app->study, app->engine, settings, error))
        return false;
    *current = *settings;
    app->is_paused = false;
    return true;
}

void app_tell(App *app, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(app->message);
    app->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app->message_tone = tone;
}

void app_update(App *app)
{
    study_session_update(&app->study, app->dataset);
    for (size_t i = 0; view_at(i); i++) {
        if (view_at(i)->update)
            view_at(i)->update(app, app->slots[i].state, i == app->view);
    }
}

static void change_pane(App *app, G_GNUC_UNUSED void *state, int key)
{
    const size_t first = app_view(app)->purposes ? FOCUS_SETTINGS : 1;
    ViewSlot *slot = app_slot(app);
    slot->focus = first + cycle(slot->focus - first, app_view(app)->pane_count + 1 - first, key);
}

static void cancel(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    run_cancel(app->study.run);
    app->is_paused = true;
}

static void resume(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    g_autoptr(GError) error = NULL;
    app->is_paused = false;
    if (run_state(app->study.run) != RUN_FINISHED &&
        !study_session_start(&app->study, app->engine, &app->settings, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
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
    {{PRESS_ESCAPE}, NULL, "Cancel what is being computed", cancel},
    {{'r'}, NULL, "Resume it", resume},
    {{PRESS_REPAINT}, NULL, "Repaint the screen", NULL},
    {{PRESS_SUSPEND}, NULL, "Suspend to the shell", NULL},
    {{'?'}, "help", "Show this help", show_help},
    {{'q'}, "quit", "Quit", quit},
    {{0}, NULL, NULL, NULL},
};

size_t app_actions(App *app, const Action **tables)
{
    size_t count = 0;
    if (app_slot(app)->focus == FOCUS_SETTINGS)
        tables[count++] = SETTINGS_ACTIONS;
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
