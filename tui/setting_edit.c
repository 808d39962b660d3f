#include "tui/setting_edit.h"

#include "base/intern.h"
#include "datasets/setting_input.h"
#include "experiment/layout.h"
#include "methods/anthropometric/fold_graph.h"
#include "report/change_table.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/widgets/path_completion.h"

static bool is_database(const Setting *setting)
{
    return setting->kind == &KIND_DATABASES;
}

bool setting_takes_path(const Setting *setting)
{
    return setting == &SETTING_LAYOUT || !g_strcmp0(setting->kind->placeholder, "FILE") ||
           is_database(setting);
}

bool setting_is_fixed(const Setting *setting)
{
    return setting == &SETTING_PLUGIN || setting == &SETTING_WITH;
}

int setting_meant_number(App *app, const Setting *setting)
{
    if (app_settings(app) != &app->settings || !app->study.session ||
        !settings_is_default(app->settings, setting))
        return 0;
    if (setting == &SETTING_K)
        return (int)neighbour_count(app->settings, experiment_training_count(app_experiment(app)));
    return setting == &SETTING_SUBJECTS ? (int)app_experiment(app)->cohort->home_count : 0;
}

char *setting_explain(const Setting *setting)
{
    if (setting == &SETTING_DATA)
        return g_strdup(
            "The database of every view: a folder, cipic, hutubs, sonicom or simulated.");
    g_autofree char *accepted = setting->kind->describe(setting);
    return g_strdup_printf("%s. It takes %s.", setting->help, accepted);
}

typedef struct LayoutReading {
    const char *path; /* interned */
    Settings read;
} LayoutReading;

static bool read_layout(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    LayoutReading *reading = data;
    return setting_take(&reading->read, &SETTING_LAYOUT, reading->path, error);
}

static void use_layout(App *app, void *data)
{
    const LayoutReading *reading = data;
    Settings changed = *app_settings(app);
    setting_take(&changed, &SETTING_DIRECTIONS, settings_text(reading->read, &SETTING_DIRECTIONS),
                 NULL);
    prompt_close(app);
    app_try_settings(app, changed);
}

static const TaskKind LAYOUT_READING = {.work = read_layout,
                                        .finish = use_layout,
                                        .failed = prompt_refuse,
                                        .free = g_free,
                                        .only_reads = true};

bool setting_answer(App *app, const char *text, const void *subject, GError **error)
{
    const Setting *setting = subject;
    Settings changed = *app_settings(app);
    if (setting_is_fixed(setting))
        return fail(error, ERROR_USAGE, "give --%s when you start earmap", setting->name);
    if (is_database(setting))
        return database_take(app, text, setting, error);
    if (setting == &SETTING_LAYOUT && !settings_parse(&changed, setting, text, NULL)) {
        g_autofree char *path = path_expand(text);
        prompt_await(app, &LAYOUT_READING,
                     g_memdup2(&(LayoutReading){.path = intern(path)}, sizeof(LayoutReading)));
        return true;
    }
    return setting_take(&changed, setting, text, error) && app_change_settings(app, changed, error);
}

void setting_ask(App *app, const Setting *setting)
{
    if (is_database(setting)) {
        ask_for_database(app, setting);
        return;
    }
    g_autofree char *accepted = setting->kind->describe(setting);
    g_autofree char *advice = g_strconcat("Type ", accepted, NULL);
    prompt_open(app, setting_label(setting), advice, settings_text(*app_settings(app), setting),
                setting_answer, setting);
    app->prompt->is_for_file = setting_takes_path(setting);
}

/* Between the word for zero and a number: what the word means now, or else the default or the
 * least. */
static Settings with_word_toggled(Settings settings, const Setting *setting, int meant)
{
    if (settings_number(settings, setting) != 0)
        return settings_with_number(settings, setting, 0);
    const int usual = meant ? meant : settings_number((Settings){0}, setting);
    return settings_with_number(settings, setting, CLAMP(usual, setting->min, setting->max));
}

void setting_step(App *app, const Setting *setting, int key)
{
    Settings settings = *app_settings(app);
    const int meant = setting_meant_number(app, setting);
    const bool is_number = setting->kind == &KIND_NUMBER || setting->kind == &KIND_DOUBLING;
    if (is_database(setting) && key != ' ') {
        step_database(app, setting, key);
    } else if (!setting->kind->step) {
        setting_ask(app, setting);
    } else if (key == ' ' && setting->zero_word && is_number) {
        app_try_settings(app, with_word_toggled(settings, setting, meant));
    } else {
        if (meant >= setting->min && meant <= setting->max && meant > 0)
            settings = settings_with_number(settings, setting, meant);
        app_try_settings(app, settings_stepped(settings, setting, key_direction(key)));
    }
}

void setting_toggle(App *app, const Setting *setting, const char *choice)
{
    app_try_settings(app, settings_toggled(*app_settings(app), setting, choice));
}

void setting_reset(App *app, const Setting *setting)
{
    g_autoptr(GError) error = NULL;
    if (setting == &SETTING_DATA)
        change_database(app, setting, settings_text(app->given, setting));
    else if (!setting_answer(app, setting->initial, setting, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
}
