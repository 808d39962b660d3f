#include "tui/command_line.h"

#include "base/lists.h"
#include "tui/app.h"
#include "tui/dispatch.h"
#include "tui/setting_edit.h"
#include "tui/widgets/path_completion.h"
#include "tui/widgets/sweep_prompt.h"

/* What a line calls for. "k 20", "k=20" and "--k 20" are the same. */
typedef struct Line {
    char *name;
    const char *value; /* within the text; NULL if nothing follows the name */
    bool has_value;    /* that is not empty */
    const Action *action;
    const Setting *setting;
    size_t view; /* that has the setting */
} Line;

static void line_clear(Line *line)
{
    g_free(line->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)

/* A new array of the Action that have a word now. A sweep can be started from any view. */
static GPtrArray *named_actions(App *app)
{
    static const Action sweep = {SWEEP_KEYS};
    GPtrArray *actions = g_ptr_array_new();
    const Action *tables[APP_ACTION_TABLES];
    for (size_t i = 0, count = app_actions(app, tables); i < count; i++) {
        for (const Action *action = tables[i]; action->help; action++) {
            if (action->run && action_word(action))
                g_ptr_array_add(actions, (void *)action);
        }
    }
    if (app->dataset)
        g_ptr_array_add(actions, (void *)&sweep);
    return actions;
}

static const Action *action_named(App *app, const char *name)
{
    g_autoptr(GPtrArray) actions = named_actions(app);
    for (size_t i = 0; i < actions->len; i++) {
        if (g_ascii_strcasecmp(action_word(actions->pdata[i]), name) == 0)
            return actions->pdata[i];
    }
    return NULL;
}

static SettingList settings_of(const App *app, size_t view)
{
    return app->slots[view].state ? view_settings(view_at(view)) : NULL;
}

static bool may_ask(const Action *action)
{
    return !action->keys[0] || key_meaning(action->keys[0])->asks;
}

/* A value goes to this view's setting, to an action that asks for one, or to the setting of the
 * first other view that has it. A name alone is an action before it is a setting. */
static Line line_of(App *app, const char *text)
{
    text += strspn(text, " :-");
    const size_t length = strcspn(text, " =");
    Line line = {.name = g_ascii_strdown(text, (ssize_t)length), .view = app->view};
    if (g_str_equal(line.name, "color")) {
        g_free(line.name);
        line.name = g_strdup("colour");
    }
    if (text[length])
        line.value = text + length + strspn(text + length, " =");
    line.has_value = line.value && *line.value;
    line.action = action_named(app, line.name);
    line.setting = setting_named(settings_of(app, app->view), line.name);
    if (g_str_equal(line.name, SETTING_DATA.name))
        line.setting = &SETTING_DATA;
    for (size_t i = 0; !line.setting && !line.action && view_at(i); i++) {
        line.setting = setting_named(settings_of(app, i), line.name);
        line.view = i;
    }
    if (line.setting && line.has_value)
        line.action = NULL;
    return line;
}

static int forward_key(const Action *action)
{
    return action->keys[1] && key_direction(action->keys[0]) < 0 ? action->keys[1]
                                                                 : action->keys[0];
}

static bool take_line(App *app, const char *text, G_GNUC_UNUSED const void *subject, GError **error)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_auto(Line) line = line_of(app, trimmed);
    if (line.action && line.has_value && !may_ask(line.action))
        return fail(error, ERROR_USAGE, "%s takes no value", line.name);
    if (line.action) {
        line.action->run(app, app_slot(app)->state, forward_key(line.action));
        if (line.has_value && app->prompt)
            prompt_answer(app, line.value);
        return true;
    }
    if (!line.setting)
        return !*line.name ||
               fail(error, ERROR_USAGE,
                    "'%s' is no setting, nor an action of this view; Tab completes a name",
                    line.name);
    if (line.view != app->view)
        app_show_view(app, line.view);
    g_autofree char *value = line.has_value ? path_expand(line.value) : NULL;
    if (value || line.setting->kind == &KIND_SWITCH)
        return setting_answer(app, value ? value : "on", line.setting, error);
    setting_ask(app, line.setting);
    return true;
}

static void offer(GPtrArray *names, const char *start, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_ascii_strncasecmp(name, start, strlen(start)) == 0 && !names_include(names, lower))
        g_ptr_array_add(names, g_steal_pointer(&lower));
}

static void offer_settings(GPtrArray *names, const char *start, SettingList list)
{
    g_autoptr(GPtrArray) offered = settings_offered(list);
    EACH_SETTING (setting, offered)
        offer(names, start, setting->name);
}

static void offer_names(App *app, GPtrArray *names, const char *start)
{
    offer_settings(names, start, settings_of(app, app->view));
    offer(names, start, SETTING_DATA.name);
    g_autoptr(GPtrArray) actions = named_actions(app);
    for (size_t i = 0; i < actions->len; i++)
        offer(names, start, action_word(actions->pdata[i]));
    for (size_t i = 0; view_at(i) && names->len == 0; i++)
        offer_settings(names, start, settings_of(app, i));
}

static void offer_values(GPtrArray *names, const char *start, const Setting *setting)
{
    for (size_t i = 0; setting->choice && setting->choice(i); i++)
        offer(names, start, setting->choice(i)->name);
    if (setting->zero_word)
        offer(names, start, setting->zero_word);
    if (setting->kind == &KIND_SWITCH) {
        offer(names, start, "on");
        offer(names, start, "off");
    }
}

static GPtrArray *choices(App *app, const char *text, size_t *start)
{
    g_auto(Line) line = line_of(app, text);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!line.value) {
        offer_names(app, names, line.name);
        return g_steal_pointer(&names);
    }
    const char *word = text + strlen(text);
    while (word > line.value && !strchr(" ,", word[-1]))
        word--;
    *start = (size_t)(word - text);
    if (line.setting) {
        offer_values(names, word, line.setting);
    } else if (g_str_equal(line.name, "page")) {
        for (size_t i = 0; i < app_page_count(app); i++)
            offer(names, word, app_view(app)->page_name(app_slot(app)->state, i));
    } else if (g_str_equal(line.name, "view")) {
        for (size_t i = 0; view_at(i); i++)
            offer(names, word, view_at(i)->name);
    } else if (g_str_equal(line.name, "sweep")) {
        for (size_t i = 0; study_at(i); i++)
            offer_settings(names, word, study_at(i)->settings);
    }
    if (names->len > 0 || (line.setting && !setting_takes_path(line.setting)))
        return g_steal_pointer(&names);
    *start = (size_t)(line.value - text);
    return NULL;
}

static char *advise(App *app, const char *text)
{
    g_auto(Line) line = line_of(app, text);
    if (!*line.name)
        return g_strdup(
            "A setting or an action by name, such as k 20 or sweep dims 2..8. Tab completes.");
    size_t start = 0;
    g_autoptr(GPtrArray) names = choices(app, text, &start);
    const bool is_choosing =
        !line.value || (line.has_value && line.setting && line.setting->choice);
    if (is_choosing && names && names->len > 0 &&
        (names->len > 1 || !(line.action || line.setting)))
        return prompt_list(names);
    if (line.setting)
        return setting_explain(line.setting);
    return g_strdup(line.action ? line.action->help : "No setting or action begins with that.");
}

void command_line_open(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    prompt_open(app, "", NULL, "", take_line, NULL);
    app->prompt->choices = choices;
    app->prompt->advise = advise;
}
