#include "tui/widgets/settings_pane.h"

#include "methods/anthropometric/conditions.h"
#include "report/change_table.h"
#include "report/text.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/setting_edit.h"

enum { BOX_WIDTH = 3 };

static const char NO_EFFECT[] = "It cannot affect what is chosen now.";

/* A set of flags has a line for each of them. The conditions have one for each embedding, with a
 * box for each kind of spectra. */
typedef struct Line {
    const Setting *setting;
    size_t row;
    const Choice *flag;       /* or NULL */
    const Embedder *embedder; /* or NULL */
    const char *section;      /* that it starts, or NULL */
    bool is_dimmed;
    int y; /* from the top of all lines */
} Line;

static bool is_listed(SettingList list, const Setting *setting)
{
    while (*list && *list != setting)
        list++;
    return *list;
}

static bool is_used(App *app, const Setting *setting)
{
    const View *view = app_view(app);
    return !view->uses_setting || view->uses_setting(app, app_slot(app)->state, setting);
}

static void add_line(GArray *lines, Line line)
{
    if (line.row > 0)
        line.section = NULL;
    g_array_append_val(lines, line);
}

static void add_flags(GArray *lines, Line line)
{
    const bool is_grid = line.setting == &SETTING_CONDITIONS;
    for (; is_grid && (line.embedder = embedder_at(line.row)); line.row++)
        add_line(lines, line);
    for (size_t i = 0; (line.flag = line.setting->choice(i)); i++) {
        if (is_grid && method_named(line.flag->name)->embedder)
            continue;
        add_line(lines, line);
        line.row++;
    }
}

static bool is_ticked(App *app, const Setting *setting, const Choice *flag)
{
    return flag ? settings_include(*app_settings(app), setting, flag->name)
                : settings_switch(*app_settings(app), setting);
}

static void place_lines(GArray *lines, const TableBeside *beside)
{
    int y = 0;
    for (size_t i = 0; i < lines->len; i++) {
        Line *line = &g_array_index(lines, Line, i);
        y += (line->section != NULL) + (line->embedder && line->row == 0);
        line->y = y++;
        y += i < beside->box_count ? beside->further_rows[i] : 0;
    }
}

/* A setting that cannot affect what is chosen is dimmed. One that belongs to a choice is hidden. */
static GArray *list_lines(App *app)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    SettingList own = view_settings(app_view(app));
    g_autoptr(GPtrArray) offered = settings_offered(own);
    const char *more = "Of what is chosen";
    EACH_SETTING (setting, offered) {
        Line line = {
            .setting = setting, .section = setting->section, .is_dimmed = !is_used(app, setting)};
        if (is_listed(SETTING_LIST(EXTERNAL_SETTINGS), setting) &&
            !has_external_methods(app->given))
            continue;
        if (!is_listed(own, setting) && line.is_dimmed)
            continue;
        if (!is_listed(own, setting))
            line.section = g_steal_pointer(&more);
        if (setting == &SETTING_TEST_ON)
            add_line(lines, (Line){.setting = &SETTING_DATA, .section = "Data"});
        (setting_has_flags(setting) ? add_flags : add_line)(lines, line);
    }
    place_lines(lines, &app_slot(app)->settings_pane.beside);
    return lines;
}

static size_t cursor_in(App *app, const GArray *lines)
{
    const SettingsPane *pane = &app_slot(app)->settings_pane;
    for (size_t i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (line->setting == pane->setting && line->row == pane->row)
            return i;
    }
    return 0;
}

/* On the grid, its flag is the box under the cursor. */
static Line current_line(App *app)
{
    g_autoptr(GArray) lines = list_lines(app);
    Line line = g_array_index(lines, Line, cursor_in(app, lines));
    if (line.embedder)
        line.flag =
            &condition_of(spectra_at(app_slot(app)->settings_pane.column), line.embedder)->choice;
    return line;
}

char *settings_pane_hint(App *app)
{
    const Line line = current_line(app);
    if (line.setting == &SETTING_DATA)
        return g_strdup(
            "The database of every view: arrows pick a download, and Enter types a folder");
    if (line.is_dimmed)
        return g_strdup(NO_EFFECT);
    return g_strdup(line.flag ? line.flag->help : line.setting->help);
}

char *settings_pane_explain(App *app)
{
    const Line line = current_line(app);
    const Setting *setting = line.setting;
    const Choice *choice = line.flag;
    if (setting->kind == &KIND_CHOICE)
        choice = setting->choice(settings_choice(*app_settings(app), setting));
    g_autofree char *general =
        line.flag ? g_strconcat(setting->help, ".", NULL) : setting_explain(setting);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The setting :%s. %s", setting->name, general);
    if (*setting->initial)
        g_string_append_printf(text, " Its default is %s.", setting->initial);
    if (choice && choice->help)
        g_string_append_printf(text, " \"%s\": %s.", choice->label, choice->help);
    if (line.is_dimmed)
        g_string_append_printf(text, " %s", NO_EFFECT);
    return g_string_free(text, false);
}

static void move(App *app, G_GNUC_UNUSED void *state, int key)
{
    g_autoptr(GArray) lines = list_lines(app);
    size_t index = cycle(cursor_in(app, lines), lines->len, key);
    const bool goes_by_section = key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN;
    while (goes_by_section && index > 0 && !g_array_index(lines, Line, index).section)
        index = cycle(index, lines->len, key);
    SettingsPane *pane = &app_slot(app)->settings_pane;
    pane->setting = g_array_index(lines, Line, index).setting;
    pane->row = g_array_index(lines, Line, index).row;
}

static size_t spectra_count(void)
{
    size_t count = 0;
    while (spectra_at(count))
        count++;
    return count;
}

static void adjust(App *app, G_GNUC_UNUSED void *state, int key)
{
    const Line line = current_line(app);
    SettingsPane *pane = &app_slot(app)->settings_pane;
    if (line.embedder && key != ' ')
        pane->column = cycle(pane->column, spectra_count(), key);
    else if (line.flag)
        setting_toggle(app, line.setting, line.flag->name);
    else
        setting_step(app, line.setting, key);
}

static void edit(App *app, G_GNUC_UNUSED void *state, int key)
{
    (key == PRESS_ENTER ? setting_ask : setting_reset)(app, current_line(app).setting);
}

const Action SETTINGS_ACTIONS[] = {
    {{PRESS_UP, PRESS_DOWN}, NULL, "Pick a setting", move},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN}, NULL, "Go to the section before, or the next", move},
    {{' '}, "toggle", "Toggle it", adjust},
    {{PRESS_LEFT, PRESS_RIGHT},
     "adjust",
     "Lower or raise it; among the conditions, pick the spectra",
     adjust},
    {{PRESS_ENTER}, NULL, "Type its value", edit},
    {{PRESS_BACKSPACE}, NULL, "Put it back to its default", edit},
    {{0}, NULL, NULL, NULL},
};

static char *value_text(App *app, const Setting *setting)
{
    const View *view = app_view(app);
    char *own = view->setting_text ? view->setting_text(app, app_slot(app)->state, setting) : NULL;
    if (own)
        return own;
    if (setting->kind == &KIND_DATABASES)
        return databases_named(app, setting);
    const char *word = settings_text(*app_settings(app), setting);
    const int meant = setting_meant_number(app, setting);
    return meant ? g_strdup_printf("%s %d", word, meant) : g_strdup(word);
}

/* Without an embedder, the names of the spectra that head its columns. */
static void draw_boxes(App *app, const Canvas *canvas, Rect rect, const Embedder *embedder,
                       bool is_current)
{
    for (size_t i = spectra_count(); i-- > 0;) {
        const char *name = spectra_at(i)->choice.name;
        const bool is_under_cursor = is_current && i == app_slot(app)->settings_pane.column;
        Rect field = rect_cut_right(&rect, i > 0 || !embedder ? (int)strlen(name) + 1 : BOX_WIDTH);
        if (!embedder) {
            canvas_write_right(canvas, &field, style_of(TONE_FAINT), name);
            continue;
        }
        const bool is_on =
            is_ticked(app, &SETTING_CONDITIONS, &condition_of(spectra_at(i), embedder)->choice);
        canvas_write_right(canvas, &field, (Style){.flags = is_under_cursor ? STYLE_REVERSE : 0},
                           is_on ? "[x]" : "[ ]");
    }
    if (embedder)
        canvas_write(canvas, &rect, style_of(is_current ? TONE_STRONG : TONE_PLAIN),
                     strchr(condition_of(spectra_at(0), embedder)->choice.label, '-') + 1);
}

static void draw_line(App *app, const Canvas *canvas, Rect rect, Line line, bool is_current)
{
    const Setting *setting = line.setting;
    Style style = style_of(line.is_dimmed ? TONE_FAINT : TONE_PLAIN);
    style.flags |= is_current ? STYLE_REVERSE : 0;
    canvas_print(canvas, &rect, TONE_ACCENT, "%c", is_current ? '>' : ' ');
    if (line.embedder) {
        draw_boxes(app, canvas, rect, line.embedder, is_current);
        return;
    }
    canvas_fill(canvas, rect, ' ', style);
    /* The brackets show a dimmed setting where there is no colour. */
    const char *open = line.is_dimmed ? "(" : "", *close = line.is_dimmed ? ")" : "";
    if (line.flag || setting->kind == &KIND_SWITCH) {
        g_autofree char *box = g_strdup_printf(
            line.is_dimmed ? "(%c) %s" : "[%c] %s", is_ticked(app, setting, line.flag) ? 'x' : ' ',
            line.flag ? line.flag->label : setting_label(setting));
        canvas_write(canvas, &rect, style, box);
        return;
    }
    g_autofree char *value = value_text(app, setting),
                    *text = g_strconcat(open, value, close, NULL);
    /* A long value is cut short, and a short one cuts the label. */
    const int room = rect.width - 1 - MIN((int)text_width(text), rect.width / 2);
    Rect label = rect_cut_left(&rect, MIN((int)text_width(setting_label(setting)), room));
    canvas_write(canvas, &label, style, setting_label(setting));
    rect_cut_left(&rect, 1);
    canvas_write_right(canvas, &rect, style, text);
}

static Rect row_at(Rect area, int y)
{
    return (Rect){area.x, area.y + y, area.width, y >= 0 && y < area.height};
}

void settings_pane_draw(App *app, const Canvas *canvas, Rect rect)
{
    SettingsPane *pane = &app_slot(app)->settings_pane;
    const bool has_focus = app_slot(app)->focus == FOCUS_SETTINGS;
    g_autoptr(GArray) lines = list_lines(app);
    const size_t cursor = cursor_in(app, lines);
    const int height = rect.height - 1, rows = g_array_index(lines, Line, lines->len - 1).y + 1,
              cursor_y = g_array_index(lines, Line, cursor).y;
    pane->scroll = MAX(MIN(pane->scroll, cursor_y - 2), cursor_y - height + 2);
    pane->scroll = MAX(MIN(pane->scroll, rows - height), 0);
    /* Boxes stand beside their table's rows, or are out of sight. */
    const int boxes_end = g_array_index(lines, Line, pane->beside.box_count).y - 1;
    if (pane->beside.box_count > 0 && pane->scroll < boxes_end)
        pane->scroll =
            !has_focus || cursor_y - pane->beside.scroll < height ? pane->beside.scroll : boxes_end;
    g_autofree char *title =
        g_strconcat("Settings", rows > height ? " " : "", pane->scroll > 0 ? "↑" : "",
                    pane->scroll + height < rows ? "↓" : "", NULL);
    const Rect area = canvas_pane(canvas, rect, title, has_focus);
    for (size_t i = 0; i < lines->len; i++) {
        const Line line = g_array_index(lines, Line, i);
        int y = line.y - pane->scroll;
        if (row_at(area, y).height)
            draw_line(app, canvas, row_at(area, y), line, has_focus && i == cursor);
        if (line.embedder && line.row == 0)
            draw_boxes(app, canvas, row_at(area, --y), NULL, false);
        Rect above = row_at(area, y - 1);
        if (line.section)
            canvas_print(canvas, &above, TONE_FAINT, " %s", line.section);
    }
}
