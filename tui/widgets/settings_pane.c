#include "tui/widgets/settings_pane.h"

#include "datasets/csv/layout_file.h"
#include "study/study.h"
#include "tui/app.h"

/* A set of flags has a line for each of them. */
typedef struct Line {
    const Setting *setting;
    size_t flag;
} Line;

static bool is_flags(const Setting *setting)
{
    return setting->kind == &KIND_FLAGS;
}

static GArray *list_lines(const App *app)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    EACH_SETTING (setting, app_view(app)->purposes) {
        for (Line line = {setting, 0};
             is_flags(setting) ? setting->choice(line.flag) != NULL : line.flag == 0; line.flag++)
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
    const Settings *settings = app_settings(app);
    if (settings != &app->settings || *(const int *)setting_value(setting, settings) != 0)
        return 0;
    if (setting == setting_named("k"))
        return (int)neighbour_count(settings, study_training_count(app->dataset, settings));
    return setting == setting_named("subjects") ? (int)study_subject_count(app->dataset, settings)
                                                : 0;
}

static bool take_value(App *app, const char *text, const void *setting, GError **error)
{
    Settings changed = *app_settings(app);
    return setting_take(setting, text, &changed, error) &&
           app_change_settings(app, &changed, error);
}

static void ask(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    const Setting *setting = current_line(app).setting;
    g_autofree char *accepted = setting->kind->describe(setting),
                    *now = setting_format(setting, app_settings(app));
    g_autofree char *advice = g_strconcat("Type ", accepted, NULL);
    prompt_open(app, setting->label ? setting->label : setting->name, advice, now, take_value,
                setting);
}

static void adjust(App *app, G_GNUC_UNUSED void *state, int key)
{
    const Line line = current_line(app);
    Settings changed = *app_settings(app);
    int *value = setting_value(line.setting, &changed);
    const int meant = meaning_of_word(app, line.setting);
    if (is_flags(line.setting)) {
        *value ^= 1 << line.flag;
    } else if (key == ' ' && line.setting->zero_word && line.setting->kind->step) {
        *value = *value ? 0 : meant ? meant : MAX(line.setting->initial, line.setting->min);
    } else if (line.setting->kind->step) {
        *value = meant ? meant : *value;
        line.setting->kind->step(line.setting, value, key_direction(key));
    } else {
        ask(app, NULL, key);
        return;
    }
    g_autoptr(GError) error = NULL;
    if (!settings_equal(&changed, app_settings(app), FOR_ANY) &&
        !app_change_settings(app, &changed, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
}

static void reset(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    const Setting *setting = current_line(app).setting;
    const Settings defaults = settings_default();
    g_autofree char *text = setting_format(setting, &defaults);
    g_autoptr(GError) error = NULL;
    if (!take_value(app, text, setting, &error))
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

static void draw_line(App *app, const Canvas *canvas, Rect rect, Line line, bool is_current)
{
    const Setting *setting = line.setting;
    const Style style = {.flags = is_current ? STYLE_REVERSE : 0};
    const int value = *(const int *)setting_value(setting, app_settings(app)),
              meant = meaning_of_word(app, setting);
    canvas_print(canvas, &rect, TONE_ACCENT, "%c", is_current ? '>' : ' ');
    canvas_fill(canvas, rect, ' ', style);
    if (is_flags(setting) || setting->kind == &KIND_SWITCH) {
        canvas_write(canvas, &rect, style, value >> line.flag & 1 ? "[x] " : "[ ] ");
        canvas_write(canvas, &rect, style,
                     is_flags(setting) ? setting->choice(line.flag)->label : setting->label);
        return;
    }
    g_autofree char *word = setting_format(setting, app_settings(app));
    g_autofree char *text = meant ? g_strdup_printf("%s (%d)", word, meant) : g_strdup(word);
    canvas_write(canvas, &rect, style, setting->label);
    rect_cut_left(&rect, 1);
    canvas_write_right(canvas, &rect, style, text);
}

static bool starts_section(Line line)
{
    return line.setting->section && line.flag == 0;
}

/* The row of the line at `index`, counting the titles of sections. */
static int row_of(const GArray *lines, size_t index)
{
    int row = 0;
    for (size_t i = 0; i <= index; i++)
        row += starts_section(g_array_index(lines, Line, i)) + (i > 0);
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
        if (starts_section(line) && rect_contains(area, above.x, above.y))
            canvas_print(canvas, &above, TONE_FAINT, " %s", line.setting->section);
        if (rect_contains(area, row.x, row.y))
            draw_line(app, canvas, row, line, has_focus && i == pane->cursor);
    }
}
