#include "tui/dispatch.h"

#include "manifold/embedder.h"
#include "tui/app.h"
#include "tui/command_line.h"
#include "tui/databases.h"
#include "tui/setting_edit.h"

size_t app_page_count(App *app)
{
    const View *view = app_view(app);
    size_t count = 0;
    while (view->page_name && app_view_can_work(app) &&
           view->page_name(app_slot(app)->state, count))
        count++;
    return count;
}

static void turn_page(App *app, void *state, int key)
{
    const View *view = app_view(app);
    if (app_page_count(app) > 0)
        view->show_page(app, state, cycle(view->page(state), app_page_count(app), key));
}

/* Whether the text is its number from 1, or begins its name. */
static bool is_called(const char *text, size_t index, const char *name)
{
    g_autofree char *number = g_strdup_printf("%zu", index + 1);
    return *text && (g_str_equal(text, number) || !g_ascii_strncasecmp(text, name, strlen(text)));
}

static bool take_page(App *app, const char *text, G_GNUC_UNUSED const void *subject, GError **error)
{
    const View *view = app_view(app);
    for (size_t i = 0; i < app_page_count(app); i++) {
        if (is_called(text, i, view->page_name(app_slot(app)->state, i))) {
            view->show_page(app, app_slot(app)->state, i);
            return true;
        }
    }
    return fail(error, ERROR_USAGE, "there is no page '%s' here", text);
}

static void ask_for_page(App *app, void *state, G_GNUC_UNUSED int key)
{
    g_autoptr(GString) advice = g_string_new(NULL);
    for (size_t i = 0; i < app_page_count(app); i++)
        g_string_append_printf(advice, "%zu %s  ", i + 1, app_view(app)->page_name(state, i));
    if (advice->len == 0) {
        app_tell(app, TONE_PLAIN, "There are no pages here.");
        return;
    }
    prompt_open(app, "Page", advice->str, "", take_page, NULL);
    app->prompt->takes_digit = true;
}

static bool take_view(App *app, const char *text, G_GNUC_UNUSED const void *subject, GError **error)
{
    for (size_t i = 0; view_at(i); i++) {
        if (is_called(text, i, view_at(i)->name)) {
            app_show_view(app, i);
            return true;
        }
    }
    return fail(error, ERROR_USAGE, "there is no view '%s'; the top line has their names", text);
}

static void ask_for_view(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    prompt_open(app, "View", "Its number or name, as in the top line", "", take_view, NULL);
}

static void change_pane(App *app, G_GNUC_UNUSED void *state, int key)
{
    const size_t first = view_settings(app_view(app)) ? FOCUS_SETTINGS : 1;
    ViewSlot *slot = app_slot(app);
    slot->focus = first + cycle(slot->focus - first, app_pane_count(app) + 1 - first, key);
}

static void go_back(App *app, void *state, G_GNUC_UNUSED int key)
{
    const View *view = app_view(app);
    if (!view->back || !app_view_can_work(app) || !view->back(app, state))
        app->order = ORDER_CANCEL;
}

static void resume(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->order = ORDER_RESUME;
}

static void rerun(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    if (!has_external_methods(app->given)) {
        app_tell(app, TONE_PLAIN, "There is no plug-in to run again. Start earmap with --plugin.");
        return;
    }
    engine_forget(app->engine, &SETTING_EXTERNAL);
    app->order = ORDER_RERUN;
}

static void step_setting(App *app, G_GNUC_UNUSED void *state, int key)
{
    const char *name = key == '(' || key == ')' ? SETTING_K.name : SETTING_DIMS.name;
    const Setting *setting = setting_named(view_settings(view_at(app->view)), name);
    if (setting && app->slots[app->view].state)
        setting_step(app, setting, key);
    else
        app_tell(app, TONE_PLAIN, "This view has no setting '%s'.", name);
}

static void quit(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->wants_to_quit = true;
}

/* The terminal itself acts on the keys that have no function here. */
const Action GLOBAL_ACTIONS[] = {
    {{PRESS_TAB, PRESS_BACK_TAB}, "pane", "Go to the next pane, or the one before", change_pane},
    {{'[', ']'}, NULL, "Go to the page before, or the next", turn_page},
    {{'g'}, NULL, "Go to a page by its number or name", ask_for_page},
    {{0}, "view", "Go to a view by its name, as the digits do", ask_for_view},
    {{':'}, "command", "Type a setting or an action by name, such as k 20", command_line_open},
    {{'u'}, NULL, "Undo the last change of settings", history_undo},
    {{'U'}, NULL, "Redo it", history_redo},
    {{'(', ')'}, NULL, "Lower or raise the number of neighbours", step_setting},
    {{'{', '}'}, NULL, "Lower or raise the number of dimensions", step_setting},
    {{PRESS_ESCAPE}, NULL, "Go back; at the top, cancel what is being computed", go_back},
    {{'r'}, NULL, "Resume what was cancelled", resume},
    {{'R'}, NULL, "Run the plug-ins again, and show the change", rerun},
    {{'D'}, NULL, "Switch to another database", ask_for_home_database},
    {{'e'}, NULL, "Export the table or the plot", ask_for_export},
    {{PRESS_REPAINT}, NULL, "Repaint the screen", NULL},
    {{PRESS_SUSPEND}, NULL, "Suspend to the shell", NULL},
    {{'?'}, "help", "Explain what is in view, and list the keys", help_open},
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

/* False if the table does not have the key. */
static bool run_action(App *app, const Action *table, int key)
{
    for (const Action *action = table; action->help; action++) {
        for (size_t i = 0; i < ACTION_MAX_KEYS; i++) {
            if (action->keys[i] == key && action->run) {
                action->run(app, app_slot(app)->state, key);
                return true;
            }
        }
    }
    return false;
}

void dispatch_key(App *app, int key)
{
    if (app->prompt) {
        prompt_press(app, key);
        return;
    }
    key = key_without_vi(key);
    if (app->help.is_open && run_action(app, HELP_ACTIONS, key))
        return;
    app->help.is_open = false;
    if (key >= '1' && key <= '9' && view_at((size_t)(key - '1')))
        app_show_view(app, (size_t)(key - '1'));
    else if (key >= PRESS_PAGE && (size_t)(key - PRESS_PAGE) < app_page_count(app))
        app_view(app)->show_page(app, app_slot(app)->state, (size_t)(key - PRESS_PAGE));
    const Action *tables[APP_ACTION_TABLES];
    const size_t count = app_actions(app, tables);
    for (size_t i = 0; i < count; i++) {
        if (run_action(app, tables[i], key))
            return;
    }
}
