#include "tui/frame.h"

#include "report/text.h"
#include "tui/databases.h"
#include "tui/dispatch.h"
#include "tui/widgets/progress_widget.h"

static bool refuse_small(const Canvas *canvas)
{
    Rect area = canvas->area;
    if (!layout_screen(area.width, area.height, false).is_too_small)
        return false;
    g_autofree char *text = g_strdup_printf(
        "Too small: earmap needs %dx%d, and this window is %dx%d. Please enlarge it; q quits.",
        LAYOUT_MIN_WIDTH, LAYOUT_MIN_HEIGHT, area.width, area.height);
    canvas_paragraph(canvas, &area, TONE_PLAIN, text);
    return true;
}

/* With the number of subjects, if there is room. */
static void draw_databases(App *app, const Canvas *canvas, Rect *line)
{
    const bool counts_measured =
        app->study.session && view_at(app->view)->study == app->study.study;
    const Dataset *tested = databases_tested(app);
    const size_t limit = view_at(app->view)->study && tested == app->dataset
                             ? settings_count(*app_settings(app), &SETTING_SUBJECTS)
                             : 0;
    size_t subjects = limit ? limit : tested->subjects->len;
    if (counts_measured)
        subjects = app_study(app)->subject_names->len;
    const int room = line->width / 6 + 1;
    g_autofree char *names = databases_briefly(app),
                    *text = g_strdup_printf("%s, %zu", names, subjects);
    const char *shown = (int)text_width(text) <= room ? text : names;
    const Style style = {app->dataset->is_simulated || tested->is_simulated ? INK_BAD : INK_DEFAULT,
                         INK_DEFAULT, STYLE_BOLD};
    Rect corner = rect_cut_right(line, MIN((int)text_width(shown), room));
    canvas_add_button(canvas, corner, 'D');
    canvas_write(canvas, &corner, style, shown);
}

static void draw_tabs(App *app, const Canvas *canvas, Rect line)
{
    if (app->dataset)
        draw_databases(app, canvas, &line);
    int needed = 0;
    for (size_t i = 0; view_at(i); i++)
        needed += (int)text_width(view_at(i)->name) + 4;
    if (line.width >= needed + 8)
        canvas_print(canvas, &line, TONE_ACCENT, " earmap ");
    const int letters = line.width >= needed ? 16 : 2;
    for (size_t i = 0; view_at(i); i++) {
        const bool is_current = i == app->view;
        g_autofree char *tab =
            is_current ? g_strdup_printf("[%zu %s]", i + 1, view_at(i)->name)
                       : g_strdup_printf(" %zu %.*s ", i + 1, letters, view_at(i)->name);
        canvas_add_button(canvas, (Rect){line.x, line.y, (int)text_width(tab), 1}, '1' + (int)i);
        canvas_write(canvas, &line, (Style){.flags = is_current ? STYLE_REVERSE | STYLE_BOLD : 0},
                     tab);
    }
}

/* It starts late enough for the current page to show. */
static void draw_pages(App *app, const Canvas *canvas, Rect line)
{
    static const char keys[] = " [ ] page  g go to ";
    const View *view = app_view(app);
    const void *state = app_slot(app)->state;
    const size_t current = view->page(state);
    size_t first = current;
    int width = (int)text_width(view->page_name(state, current)) + 3;
    while (first > 0 &&
           (width += (int)text_width(view->page_name(state, first - 1)) + 2) <= line.width)
        first--;
    for (size_t i = first; view->page_name(state, i); i++) {
        const char *name = view->page_name(state, i);
        const int room = MIN((int)text_width(name) + 2, line.width);
        canvas_add_button(canvas, (Rect){line.x, line.y, room, 1}, PRESS_PAGE + (int)i);
        canvas_print(canvas, &line, i == current ? TONE_STRONG : TONE_FAINT,
                     i == current ? "[%s]" : " %s ", name);
    }
    if (line.width > (int)strlen(keys))
        canvas_write_right(canvas, &line, style_of(TONE_FAINT), keys);
}

static bool is_taken(const Action *table, int key)
{
    for (const Action *action = table; action->help; action++) {
        if (action->keys[0] == key)
            return true;
    }
    return false;
}

static bool is_in_key_bar(App *app, const Action *table, const Action *action)
{
    const View *view = app_view(app);
    const int key = action->keys[0];
    if (!action->label || !key)
        return false;
    if (key == PRESS_TAB)
        return view_settings(view) || app_pane_count(app) > 1;
    if (table != view->actions)
        return true;
    const Action *tables[APP_ACTION_TABLES];
    app_actions(app, tables);
    if (tables[0] != table && is_taken(tables[0], key))
        return false;
    return !view->uses_key || view->uses_key(app_slot(app)->state, key);
}

/* Returns the width that they take, and draws those that fit if there is a canvas. */
static int draw_keys(App *app, const Canvas *canvas, Rect *line, const Action *table)
{
    int total = 0;
    for (const Action *action = table; action->help; action++) {
        if (!is_in_key_bar(app, table, action))
            continue;
        /* A pair shows whole, and other keys by the first alone. */
        const bool is_pair = action->keys[1] && key_direction(action->keys[0]) < 0;
        g_autofree char *keys = is_pair ? action_key_names(action) : key_label(action->keys[0]);
        const int width = (int)(text_width(keys) + text_width(action->label)) + 3;
        total += width;
        if (canvas && width <= line->width) {
            canvas_add_button(canvas, (Rect){line->x, line->y, width, 1}, action->keys[0]);
            canvas_print(canvas, line, TONE_ACCENT, " %s", keys);
            canvas_print(canvas, line, TONE_PLAIN, " %s ", action->label);
        }
    }
    return total;
}

/* A page that has the whole window has no use for Tab, so all but help and quit give way if that
 * makes room for all of its own keys. */
static void draw_footer(App *app, const Canvas *canvas, Rect line, bool shows_settings)
{
    const Action *tables[APP_ACTION_TABLES], *last = GLOBAL_ACTIONS;
    const size_t count = app_actions(app, tables);
    while (last->keys[0] != '?')
        last++;
    const int room = line.width - draw_keys(app, NULL, NULL, tables[0]);
    const bool gives_way = !shows_settings && count > 1 && app_pane_count(app) == 1 &&
                           room < draw_keys(app, NULL, NULL, GLOBAL_ACTIONS) &&
                           room >= draw_keys(app, NULL, NULL, last);
    const Action *globals = gives_way ? last : GLOBAL_ACTIONS;
    Rect right = rect_cut_right(&line, draw_keys(app, NULL, NULL, globals));
    draw_keys(app, canvas, &right, globals);
    for (size_t i = 0; i + 1 < count; i++)
        draw_keys(app, canvas, &line, tables[i]);
}

static char *hint_text(App *app)
{
    if (app->message)
        return g_strdup(app->message);
    char *progress = app->prompt && !prompt_is_waiting(app) ? NULL : app_tasks_progress(app);
    if (progress)
        return progress;
    if (app->prompt && app->prompt->advise)
        return app->prompt->advise(app, app->prompt->text->str);
    if (app->prompt)
        return g_strdup(app->prompt->advice);
    if (app_has_settings(app) && app_slot(app)->focus == FOCUS_SETTINGS)
        return settings_pane_hint(app);
    if (!app_view_can_work(app))
        return g_strdup("D switches to another database.");
    return app_view(app)->hint ? app_view(app)->hint(app, app_slot(app)->state) : NULL;
}

/* A long message or advice grows upwards over the view, and a long hint takes the keys' line.
 * Returns whether that line is still free. */
static bool draw_hint(App *app, const Canvas *canvas, Rect line)
{
    g_autofree char *text = hint_text(app);
    if (!text)
        return true;
    const int rows = MAX(paragraph_height(text, line.width - 1), 1);
    const bool grows_up = app->message || app->prompt;
    Rect area = {line.x, line.y, line.width, MIN(rows, 2)};
    if (grows_up)
        area = (Rect){line.x, line.y + 1 - rows, line.width, rows};
    canvas_fill(canvas, area, ' ', style_of(TONE_PLAIN));
    rect_cut_left(&area, 1);
    canvas_paragraph(canvas, &area, app->message ? app->message_tone : TONE_PLAIN, text);
    return grows_up || rows == 1;
}

void frame_draw(App *app, const Canvas *canvas)
{
    if (refuse_small(canvas))
        return;
    const View *view = app_view(app);
    const bool has_room = view->keeps_settings && view->keeps_settings(app_slot(app)->state);
    const bool shows_settings =
        app_has_settings(app) && !app->help.is_open &&
        (has_room || app_slot(app)->focus == FOCUS_SETTINGS || canvas->area.width >= LAYOUT_WIDE);
    ScreenLayout layout = layout_screen(canvas->area.width, canvas->area.height, shows_settings);
    draw_tabs(app, canvas, layout.tabs);
    if (app->help.is_open) {
        help_draw(app, canvas, (Rect){0, layout.body.y, layout.body.width, layout.body.height + 1});
        draw_keys(app, canvas, &layout.keys, HELP_ACTIONS);
        return;
    }
    if (app_page_count(app) > 0) {
        rect_cut_top(&layout.settings, 1);
        draw_pages(app, canvas, (Rect){0, rect_cut_top(&layout.body, 1).y, canvas->area.width, 1});
    }
    app_slot(app)->settings_pane.beside = (TableBeside){0};
    if (app_view_can_work(app))
        view->draw(app, app_slot(app)->state, canvas, layout.body);
    else
        progress_draw_notice(canvas, layout.body, app->study.refusal->message);
    if (shows_settings)
        settings_pane_draw(app, canvas, layout.settings);
    const bool has_room_for_keys = draw_hint(app, canvas, layout.hint);
    if (app->prompt)
        prompt_draw(app->prompt, canvas, layout.keys);
    else if (has_room_for_keys)
        draw_footer(app, canvas, layout.keys, shows_settings);
}
