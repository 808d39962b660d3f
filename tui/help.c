#include "tui/help.h"

#include "report/glossary.h"
#include "report/naming.h"
#include "report/text.h"
#include "tui/app.h"

enum { TEXT_WIDTH = 78, KEY_WIDTH = 15 };

/* A text that is drawn as far as it lies in the window. */
typedef struct Page {
    const Canvas *canvas;
    Rect window;
    int scroll, rows;
} Page;

static Rect next_line(Page *page)
{
    const int y = page->window.y + page->rows++ - page->scroll;
    return (Rect){page->window.x, y, page->window.width,
                  rect_contains(page->window, page->window.x, y)};
}

static void put_heading(Page *page, const char *heading)
{
    page->rows += page->rows > 0;
    Rect line = next_line(page);
    canvas_write(page->canvas, &line, style_of(TONE_STRONG), heading);
}

/* After a column of `indent` for its lead. */
static void put_text(Page *page, const char *lead, int indent, const char *text)
{
    g_autoptr(GPtrArray) lines = text_wrap(text, (size_t)(page->window.width - indent));
    for (size_t i = 0; i < lines->len; i++) {
        Rect line = next_line(page), left = rect_cut_left(&line, indent);
        canvas_write(page->canvas, &left, style_of(TONE_ACCENT), i == 0 ? lead : "");
        canvas_write(page->canvas, &line, style_of(TONE_PLAIN), lines->pdata[i]);
    }
}

static void put_terms(Page *page, const char *text)
{
    g_autoptr(GPtrArray) terms = glossary_terms_in(text);
    g_ptr_array_remove(terms, (void *)glossary_term_at(0));
    if (terms->len > 0)
        put_heading(page, "Words");
    for (size_t i = 0; i < terms->len; i++) {
        const Term *term = terms->pdata[i];
        Rect line = next_line(page);
        canvas_write(page->canvas, &line, style_of(TONE_ACCENT), term->name);
        put_text(page, "", 2, term->definition);
    }
}

static void put_keys(Page *page, const char *heading, const Action *actions)
{
    put_heading(page, heading);
    for (const Action *action = actions; action->help; action++) {
        g_autofree char *keys = action_key_names(action);
        const int indent = MAX((int)text_width(keys) + 1, KEY_WIDTH);
        put_text(page, keys, indent, action->help);
    }
}

static char *cursor_text(App *app)
{
    const View *view = app_view(app);
    if (app_has_settings(app) && app_slot(app)->focus == FOCUS_SETTINGS)
        return settings_pane_explain(app);
    if (!app_view_can_work(app))
        return naming_in_quotes(app->study.refusal->message);
    return view->explain ? view->explain(app, app_slot(app)->state) : NULL;
}

static void put_all(App *app, Page *page)
{
    const View *view = app_view(app);
    put_heading(page, glossary_term_at(0)->name);
    put_text(page, "", 0, glossary_term_at(0)->definition);
    g_autofree char *heading = g_strconcat("This view: ", view->name, NULL),
                    *here = cursor_text(app);
    if (view->about) {
        put_heading(page, heading);
        put_text(page, "", 0, view->about);
    }
    if (here) {
        put_heading(page, "Where you are");
        put_text(page, "", 0, here);
    }
    g_autofree char *said = g_strjoin(" ", here ? here : "", view->about, NULL);
    put_terms(page, said);
    app->help.keys_row = page->rows + 1;
    put_keys(page, "Keys of this view", view->actions);
    if (view_settings(view))
        put_keys(page, "In the settings", SETTINGS_ACTIONS);
    put_keys(page, "Anywhere", GLOBAL_ACTIONS);
    put_text(page, "1 to 7", KEY_WIDTH, "Go to a view");
    put_text(page, "h j k l", KEY_WIDTH, "The same as the arrows");
}

void help_draw(App *app, const Canvas *canvas, Rect body)
{
    Rect pane = rect_centred(body, TEXT_WIDTH + 2, body.height);
    Page page = {.canvas = canvas, .window = {pane.x + 1, pane.y + 1, pane.width - 2, 0}};
    put_all(app, &page);
    const int height = pane.height - 1, most = MAX(page.rows - height, 0);
    app->help.scroll = CLAMP(app->help.scroll, 0, most);
    page = (Page){.canvas = canvas, .window = page.window, .scroll = app->help.scroll};
    page.window.height = height;
    g_autofree char *title = g_strconcat("Help", most > 0 ? " " : "", page.scroll > 0 ? "↑" : "",
                                         page.scroll < most ? "↓" : "", NULL);
    canvas_pane(canvas, pane, title, true);
    put_all(app, &page);
}

void help_open(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->help = (Help){.is_open = true};
}

static void scroll(App *app, G_GNUC_UNUSED void *state, int key)
{
    Scroll moved = {.row = app->help.scroll};
    scroll_by_key(&moved, key);
    app->help.scroll = moved.row;
}

static void jump(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->help.scroll = app->help.scroll > 0 ? 0 : app->help.keys_row;
}

static void close_help(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    app->help.is_open = false;
}

const Action HELP_ACTIONS[] = {
    {{PRESS_UP, PRESS_DOWN, PRESS_PAGE_UP, PRESS_PAGE_DOWN}, "scroll", "Scroll", scroll},
    {{'?'}, "the keys, or the top", "Go to the keys, or back to the top", jump},
    {{PRESS_ESCAPE}, "back", "Close the help", close_help},
    {{0}, NULL, NULL, NULL},
};
