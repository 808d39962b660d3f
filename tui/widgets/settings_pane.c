#include "tui/widgets/settings_pane.h"

#include "datasets/setting_input.h"
#include "experiment/layout.h"
#include "methods/anthropometric/fold_graph.h"
#include "tui/app.h"
#include "tui/databases.h"

/* A set of flags has a line for each of them. */
typedef struct Line {
    const Setting *setting;
    size_t flag;
} Line;

static bool is_flags(const Setting *setting)
{
    return setting->kind == &KIND_FLAGS;
}

static bool is_database(const Setting *setting)
{
    return setting->kind == &KIND_DATABASES;
}

static const char *label_of(const Setting *setting)
{
    if (setting == &SETTING_DATA)
        return "Database";
    return setting->label ? setting->label : setting->name;
}

/* NULL unless the line starts one. */
static const char *section_of(Line line)
{
    if (line.setting == &SETTING_DATA)
        return "Data";
    return line.flag == 0 ? line.setting->section : NULL;
}

static GArray *list_lines(const App *app)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    g_autoptr(GPtrArray) offered = settings_offered(view_settings(app_view(app)));
    EACH_SETTING (setting, offered) {
        if (setting == &SETTING_TEST_ON)
            g_array_append_vals(lines, &(Line){&SETTING_DATA, 0}, 1);
        const size_t count = is_flags(setting) ? choice_count(setting->choice) : 1;
        for (Line line = {setting, 0}; line.flag < count; line.flag++)
            g_array_append_val(lines, line);
    }
    return lines;
}

static Line current_line(App *app)
{
    g_autoptr(GArray) lines = list_lines(app);
    return g_array_index(lines, Line, app_slot(app)->settings_pane.cursor);
}

const char *settings_pane_help(App *app)
{
    const Line line = current_line(app);
    if (line.setting == &SETTING_DATA)
        return "The database of every view: arrows pick a download, and Enter types a folder";
    return is_flags(line.setting) ? line.setting->choice(line.flag)->help : line.setting->help;
}

static void move(App *app, G_GNUC_UNUSED void *state, int key)
{
    g_autoptr(GArray) lines = list_lines(app);
    SettingsPane *pane = &app_slot(app)->settings_pane;
    pane->cursor = cycle(pane->cursor, lines->len, key);
}

/* The number that a word such as auto stands for now, or 0. */
static int meaning_of_word(App *app, const Setting *setting)
{
    if (app_settings(app) != &app->settings || !app->study.session ||
        !settings_is_default(app->settings, setting))
        return 0;
    if (setting == &SETTING_K)
        return (int)neighbour_count(app->settings, experiment_training_count(app_experiment(app)));
    return setting == &SETTING_SUBJECTS ? (int)app_experiment(app)->cohort->home_count : 0;
}

static bool take_value(App *app, const char *text, const void *setting, GError **error)
{
    Settings changed = *app_settings(app);
    return setting_take(&changed, setting, text, error) && app_change_settings(app, changed, error);
}

static void ask(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    const Setting *setting = current_line(app).setting;
    if (is_database(setting)) {
        ask_for_database(app, setting);
        return;
    }
    g_autofree char *accepted = setting->kind->describe(setting);
    g_autofree char *advice = g_strconcat("Type ", accepted, NULL);
    const bool may_be_file = setting == &SETTING_LAYOUT || setting->kind == &KIND_TEXT;
    (may_be_file ? prompt_open_file : prompt_open)(app, label_of(setting), advice,
                                                   settings_text(*app_settings(app), setting),
                                                   take_value, setting);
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

static void adjust(App *app, G_GNUC_UNUSED void *state, int key)
{
    const Line line = current_line(app);
    const Setting *setting = line.setting;
    Settings changed = *app_settings(app);
    const int meant = meaning_of_word(app, setting);
    if (is_flags(setting)) {
        changed = settings_toggled(changed, setting, setting->choice(line.flag)->name);
    } else if (is_database(setting) && key != ' ') {
        step_database(app, setting, key);
        return;
    } else if (!setting->kind->step) {
        ask(app, NULL, key);
        return;
    } else if (key == ' ' && setting->zero_word) {
        changed = with_word_toggled(changed, setting, meant);
    } else {
        if (meant >= setting->min && meant <= setting->max && meant > 0)
            changed = settings_with_number(changed, setting, meant);
        changed = settings_stepped(changed, setting, key_direction(key));
    }
    g_autoptr(GError) error = NULL;
    if (!settings_equal(changed, *app_settings(app)) && !app_change_settings(app, changed, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
}

static void reset(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    const Setting *setting = current_line(app).setting;
    g_autoptr(GError) error = NULL;
    if (setting == &SETTING_DATA)
        change_database(app, setting, settings_text(app->given, setting));
    else if (is_database(setting))
        change_database(app, setting, "");
    else if (!take_value(app, setting->initial, setting, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
}

const Action SETTINGS_ACTIONS[] = {
    {{PRESS_UP, PRESS_DOWN}, NULL, "Pick a setting", move},
    {{' '}, "toggle", "Toggle it", adjust},
    {{PRESS_LEFT, PRESS_RIGHT}, "adjust", "Lower or raise it", adjust},
    {{PRESS_ENTER}, NULL, "Type its value", ask},
    {{PRESS_BACKSPACE}, NULL, "Put it back to its default", reset},
    {{0}, NULL, NULL, NULL},
};

static bool is_on(Settings settings, Line line)
{
    if (is_flags(line.setting))
        return settings_include(settings, line.setting, line.setting->choice(line.flag)->name);
    return settings_switch(settings, line.setting);
}

static char *value_text(App *app, const Setting *setting)
{
    const View *view = app_view(app);
    char *own = view->setting_text ? view->setting_text(app, app_slot(app)->state, setting) : NULL;
    if (own)
        return own;
    if (is_database(setting))
        return databases_named(app, setting);
    const char *word = settings_text(*app_settings(app), setting);
    const int meant = meaning_of_word(app, setting);
    return meant ? g_strdup_printf("%s (%d)", word, meant) : g_strdup(word);
}

static void draw_line(App *app, const Canvas *canvas, Rect rect, Line line, bool is_current)
{
    const Setting *setting = line.setting;
    const Style style = {.flags = is_current ? STYLE_REVERSE : 0};
    canvas_print(canvas, &rect, TONE_ACCENT, "%c", is_current ? '>' : ' ');
    canvas_fill(canvas, rect, ' ', style);
    if (is_flags(setting) || setting->kind == &KIND_SWITCH) {
        canvas_write(canvas, &rect, style, is_on(*app_settings(app), line) ? "[x] " : "[ ] ");
        canvas_write(canvas, &rect, style,
                     is_flags(setting) ? setting->choice(line.flag)->label : setting->label);
        return;
    }
    g_autofree char *text = value_text(app, setting);
    canvas_write(canvas, &rect, style, label_of(setting));
    rect_cut_left(&rect, 1);
    canvas_write_right(canvas, &rect, style, text);
}

/* The row of the line at `index`, counting the titles of sections. */
static int row_of(const GArray *lines, size_t index)
{
    int row = 0;
    for (size_t i = 0; i <= index; i++)
        row += (section_of(g_array_index(lines, Line, i)) != NULL) + (i > 0);
    return row;
}

void settings_pane_draw(App *app, const Canvas *canvas, Rect rect)
{
    SettingsPane *pane = &app_slot(app)->settings_pane;
    const bool has_focus = app_slot(app)->focus == FOCUS_SETTINGS;
    g_autoptr(GArray) lines = list_lines(app);
    const int height = rect.height - 1, rows = row_of(lines, lines->len - 1) + 1,
              cursor = row_of(lines, pane->cursor);
    pane->scroll = MAX(MIN(pane->scroll, cursor - 1), cursor - height + 1);
    pane->scroll = MAX(MIN(pane->scroll, rows - height), 0);
    g_autofree char *title =
        g_strconcat("Settings", rows > height ? " " : "", pane->scroll > 0 ? "↑" : "",
                    pane->scroll + height < rows ? "↓" : "", NULL);
    const Rect area = canvas_pane(canvas, rect, title, has_focus);
    for (size_t i = 0; i < lines->len; i++) {
        const Line line = g_array_index(lines, Line, i);
        const Rect row = {area.x, area.y + row_of(lines, i) - pane->scroll, area.width, 1};
        Rect above = {row.x, row.y - 1, row.width, 1};
        if (section_of(line) && rect_contains(area, above.x, above.y))
            canvas_print(canvas, &above, TONE_FAINT, " %s", section_of(line));
        if (rect_contains(area, row.x, row.y))
            draw_line(app, canvas, row, line, has_focus && i == pane->cursor);
    }
}
