/* The Runs view: the saved runs, all the figures of one, a sweep, and the measures ranked. */
#include "tui/views/runs.h"
#include "base/intern.h"

#include "experiment/saved_run.h"
#include "report/naming.h"
#include "report/result_sheets.h"
#include "report/sweep_plots.h"
#include "report/sweep_report.h"
#include "tui/ablation_run.h"
#include "tui/app.h"
#include "tui/restore.h"
#include "tui/run_browser.h"
#include "tui/sweeper.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"
#include "tui/widgets/sweep_prompt.h"

extern const View VIEW_RUNS;

typedef enum { PAGE_SAVED, PAGE_FIGURES, PAGE_SWEEP, PAGE_MEASURES, PAGE_COUNT } Page;
static const char *const PAGE_NAMES[] = {"Saved runs", "Figures", "Sweep", "Measures", NULL};

enum { PANE_FIRST = 1, PANE_SECOND };
enum { PLOT_HEIGHT = 12, RANKING_ROWS = 7, RANKING_WIDTH = 78 };

typedef struct RunsView {
    RunBrowser browser;
    Sweeper sweeper;
    AblationRun ranker;
    size_t page, sheet, panel, rank;
    int top; /* the first entry in sight */
    Scroll scroll;
} RunsView;

static size_t own_index(void)
{
    size_t index = 0;
    while (view_at(index) != &VIEW_RUNS)
        index++;
    return index;
}

static RunsView *state_in(App *app)
{
    return app->slots[own_index()].state;
}

static RunsView *bring_up(App *app, Page page)
{
    RunsView *view = state_in(app);
    app->view = own_index();
    app_slot(app)->focus = PANE_FIRST;
    view->page = page;
    view->scroll = (Scroll){0};
    return view;
}

bool runs_start_sweep(App *app, const Study *study, GArray *cells, GError **error)
{
    if (!sweeper_start(&state_in(app)->sweeper, app, study, cells, error))
        return false;
    RunsView *view = bring_up(app, PAGE_SWEEP);
    view->panel = view->rank = 0;
    return true;
}

static void clear(void *state)
{
    RunsView *view = state;
    browser_clear(&view->browser);
    sweeper_clear(&view->sweeper);
    ablation_run_clear(&view->ranker);
}

static void update(App *app, void *state, bool is_shown)
{
    RunsView *view = state;
    sweeper_update(&view->sweeper, app);
    ablation_run_update(&view->ranker, app, is_shown && view->page == PAGE_MEASURES);
    if (is_shown && view->browser.order.quantity != app_quantity(app)) {
        RunOrder order = view->browser.order;
        order.quantity = app_quantity(app);
        browser_set_order(&view->browser, order);
    }
    browser_update(&view->browser, app, is_shown && view->page <= PAGE_FIGURES);
}

/* One of the selected run's sheets. Either part may be NULL. */
typedef struct OpenSheet {
    Table *table;
    GPtrArray *plots;
} OpenSheet;

static void open_sheet_clear(OpenSheet *sheet)
{
    g_clear_pointer(&sheet->table, table_free);
    g_clear_pointer(&sheet->plots, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenSheet, open_sheet_clear)

static GArray *sheets_of(App *app, const Result *result)
{
    return result_sheets(&(Report){.result = result, .is_narrow = true}, app_quantity(app));
}

static size_t sheet_count(App *app, const Result *result)
{
    g_autoptr(GArray) sheets = sheets_of(app, result);
    return sheets->len;
}

static OpenSheet current_sheet(App *app, const RunsView *view, bool is_narrow)
{
    const Result *result = browser_result(&view->browser);
    if (!result)
        return (OpenSheet){0};
    g_autoptr(GArray) sheets = sheets_of(app, result);
    const ResultSheet *sheet = &g_array_index(sheets, ResultSheet, view->sheet % sheets->len);
    const Report report = {.result = result, .shows_margins = !is_narrow, .is_narrow = is_narrow};
    return (OpenSheet){sheet_table(&report, sheet), sheet_plots(result, sheet)};
}

/* Takes all the plots, and keeps one at a time; after the last, all together. NULL with none. */
static GPtrArray *chosen_panels(const RunsView *view, GPtrArray *all)
{
    const unsigned panel = (unsigned)(view->panel % (all->len + 1));
    if (panel < all->len) {
        g_ptr_array_set_size(all, (int)panel + 1);
        g_ptr_array_remove_range(all, 0, panel);
    }
    if (all->len == 0)
        g_clear_pointer(&all, g_ptr_array_unref);
    return all;
}

static GPtrArray *plots(App *app, void *state)
{
    const RunsView *view = state;
    const Sweep sweep = sweeper_sweep(&view->sweeper);
    if (view->page == PAGE_SWEEP && sweep.study)
        return chosen_panels(view, sweep_plots(&sweep, app_quantity(app), NULL));
    if (view->page != PAGE_FIGURES)
        return NULL;
    g_auto(OpenSheet) sheet = current_sheet(app, view, false);
    return g_steal_pointer(&sheet.plots);
}

static Table *list_table(const RunBrowser *browser, size_t first, size_t end)
{
    return runs_table(&(RunsPage){.list = browser->list,
                                  .entries = browser->entries,
                                  .order = browser->order,
                                  .baseline = browser->baseline_id,
                                  .first = first,
                                  .end = end});
}

/* The head stands in until the whole run has been read. */
static Table *selected_comparison(App *app, const RunBrowser *browser)
{
    const Result *result = browser_result(browser);
    return comparison_table(result ? result : browser_entry(browser)->head,
                            result ? browser_baseline(browser) : NULL, app_quantity(app));
}

static Table *table(App *app, void *state)
{
    const RunsView *view = state;
    if (view->page == PAGE_SWEEP) {
        const Sweep sweep = sweeper_sweep(&view->sweeper);
        return sweep.study ? ranking_table(&sweep, app_quantity(app)) : NULL;
    }
    if (view->page == PAGE_MEASURES)
        return ablation_run_table(&view->ranker, app_quantity(app));
    if (!browser_entry(&view->browser))
        return NULL;
    if (view->page == PAGE_FIGURES) {
        g_auto(OpenSheet) sheet = current_sheet(app, view, false);
        return g_steal_pointer(&sheet.table);
    }
    return app_slot(app)->focus == PANE_FIRST ? list_table(&view->browser, 0, SIZE_MAX)
                                              : selected_comparison(app, &view->browser);
}

static const char *sweep_source(const Sweeper *sweeper)
{
    const Sweep sweep = sweeper_sweep(sweeper);
    g_autofree char *joined = sweep.study ? sweep_sources(&sweep) : g_strdup("");
    return *joined ? intern(joined) : NULL;
}

static const char *source(App *app, void *state)
{
    const RunsView *view = state;
    if (view->page == PAGE_MEASURES)
        return NULL;
    if (view->page == PAGE_SWEEP)
        return sweep_source(&view->sweeper);
    if (view->page == PAGE_SAVED && app_slot(app)->focus == PANE_FIRST)
        return "saved runs";
    return browser_entry(&view->browser) ? browser_entry(&view->browser)->head->dataset_name : NULL;
}

/* Only the entries that can be in sight are made into a table. */
static void draw_list(RunsView *view, const Canvas *canvas, Rect rect, bool has_focus)
{
    const int selected = (int)view->browser.selected, first = MAX(selected - rect.height, 0);
    g_autoptr(Table) list =
        list_table(&view->browser, (size_t)first, view->browser.selected + (size_t)rect.height);
    Scroll scroll = {.row = view->top - first, .selected = selected - first + 1};
    table_widget_draw(canvas, rect, list, &scroll, has_focus);
    view->top = scroll.row + first;
}

static void draw_saved(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    const RunEntry *entry = browser_entry(&view->browser);
    g_autofree char *command = command_for("earmap", entry->head->study, entry->head->settings);
    g_autoptr(Table) comparison = selected_comparison(app, &view->browser);
    const int half = body.height / 2, wanted = table_widget_height(comparison, body.width);
    const Demand demands[] = {{3, 2 + (int)view->browser.entries->len},
                              {MIN(wanted, half), wanted},
                              {2, 1 + paragraph_height(command, body.width - 1)}};
    Rect rects[G_N_ELEMENTS(demands)];
    layout_stack(&body, demands, G_N_ELEMENTS(demands), 2, rects);
    draw_list(view, canvas, rects[0], app_slot(app)->focus == PANE_FIRST);
    table_widget_draw(canvas, rects[1], comparison, &view->scroll,
                      app_slot(app)->focus == PANE_SECOND);
    Rect area =
        canvas_pane(canvas, rects[2],
                    entry->sweep ? "To repeat its best cell, shown above" : "To repeat it", false);
    rect_cut_left(&area, 1);
    canvas_paragraph(canvas, &area, TONE_PLAIN, command);
}

/* Where both do not fit, Tab brings up the plots. */
static void draw_figures(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    g_auto(OpenSheet) sheet = current_sheet(app, view, true);
    if (!sheet.table)
        return;
    const bool is_on_plots = sheet.plots && app_slot(app)->focus == PANE_SECOND;
    const int height = table_widget_height(sheet.table, body.width);
    if (!is_on_plots || height + PLOT_HEIGHT <= body.height)
        table_widget_draw(canvas, rect_cut_top(&body, height), sheet.table, &view->scroll,
                          !is_on_plots);
    if (sheet.plots && body.height >= PLOT_HEIGHT)
        plot_widget_draw_all(canvas, body, sheet.plots, is_on_plots);
    else if (sheet.plots)
        canvas_pane(canvas, body, "Tab opens: a plot", false);
}

static void draw_sweep(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    const SweepFigures *figures = sweeper_figures(&view->sweeper, app_quantity(app));
    const Table *ranking = figures->ranking;
    GPtrArray *borrowed = g_ptr_array_new();
    g_ptr_array_extend(borrowed, figures->plots, NULL, NULL);
    g_autoptr(GPtrArray) panels = chosen_panels(view, borrowed);
    const bool is_on_ranking = app_slot(app)->focus == PANE_SECOND;
    const int wanted = table_widget_height(ranking, body.width);
    Rect rect;
    if (body.width >= 2 * RANKING_WIDTH) {
        rect = rect_cut_right(&body, RANKING_WIDTH);
        rect_cut_right(&body, 2);
    } else if (!panels || (is_on_ranking && wanted + PLOT_HEIGHT > body.height)) {
        rect = rect_cut_top(&body, body.height);
    } else {
        rect = rect_cut_bottom(&body, MIN(wanted, MAX(RANKING_ROWS, body.height / 3)));
    }
    view->rank = MIN(view->rank, MAX(ranking->rows->len, 2) - 2);
    view->scroll.selected = (int)view->rank + 1;
    table_widget_draw(canvas, rect, ranking, &view->scroll, is_on_ranking);
    if (panels && body.height > 0)
        plot_widget_draw_all(canvas, body, panels, !is_on_ranking);
}

static void draw_measures(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    g_autoptr(Table) ranking = table(app, view);
    table_widget_draw(canvas, body, ranking, &view->scroll, true);
}

/* What stands in for the page; NULL if it has something to show. */
static const char *notice(App *app, RunsView *view)
{
    const AblationRun *ranker = &view->ranker;
    if (view->page == PAGE_MEASURES && (ranker->refusal || run_error(ranker->run)))
        return (ranker->refusal ? ranker->refusal : run_error(ranker->run))->message;
    if (view->page == PAGE_MEASURES)
        return score_is_run(score_of(app_quantity(app)), ranker->ablation.experiment.settings)
                   ? NULL
                   : "The Study view does not compute that score. Press y for another.";
    if (view->page == PAGE_SWEEP && sweeper_is_opening(app))
        return "Reading the sweep…";
    if (view->page == PAGE_SWEEP && view->sweeper.study &&
        !sweeper_figures(&view->sweeper, app_quantity(app))->is_computed)
        return "This sweep does not compute that score. Press y for another.";
    if (view->page == PAGE_SWEEP)
        return view->sweeper.study ? NULL
                                   : "Press s to sweep one setting or two, with the others as they "
                                     "are in the Study or the Sparse view.";
    if (browser_entry(&view->browser))
        return NULL;
    return view->browser.list && view->browser.list->unread == 0
               ? "No run has finished yet. Each one that does is kept here."
               : "Reading the saved runs…";
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    RunsView *view = state;
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    if (notice(app, view))
        progress_draw_notice(canvas, body, notice(app, view));
    else if (view->page == PAGE_SAVED)
        draw_saved(app, view, canvas, body);
    else if (view->page == PAGE_FIGURES)
        draw_figures(app, view, canvas, body);
    else if (view->page == PAGE_SWEEP)
        draw_sweep(app, view, canvas, body);
    else
        draw_measures(app, view, canvas, body);
}

static char *hint(App *app, void *state)
{
    RunsView *view = state;
    if (notice(app, view))
        return NULL;
    if (view->page == PAGE_SWEEP) {
        g_autofree char *progress = sweeper_progress(&view->sweeper);
        return g_strconcat(progress, " m picks the plot, Enter takes the marked settings.", NULL);
    }
    if (view->page == PAGE_MEASURES) {
        g_autofree char *progress = ablation_run_progress(&view->ranker);
        return g_strconcat(progress, " The Study view's settings; m picks the condition.", NULL);
    }
    const RunEntry *entry = browser_entry(&view->browser);
    const Result *result = browser_result(&view->browser);
    if (view->page == PAGE_FIGURES)
        return result ? g_strdup_printf("As saved, on %s: sheet %zu of %zu. [ ] turns them.",
                                        result->dataset_name,
                                        view->sheet % sheet_count(app, result) + 1,
                                        sheet_count(app, result))
                      : NULL;
    if (entry->sweep)
        return g_strdup("Enter opens the sweep.");
    if (saved_run_is_outdated(entry->head))
        return g_strdup("An older earmap saved this run. Space shows its figures; none is reused.");
    return g_strdup("Enter restores it, b makes it the baseline, m picks whose score is listed.");
}

static void turn_page(App *app, void *state, int key)
{
    bring_up(app, (Page)cycle(((RunsView *)state)->page, PAGE_COUNT, key));
}

static void turn_sheet(App *app, void *state, int key)
{
    RunsView *view = state;
    const Result *result = browser_result(&view->browser);
    if (result && view->page == PAGE_FIGURES)
        view->sheet = cycle(view->sheet % sheet_count(app, result), sheet_count(app, result), key);
    bring_up(app, PAGE_FIGURES);
}

static void move(App *app, void *state, int key)
{
    RunsView *view = state;
    const bool is_sideways = key == PRESS_LEFT || key == PRESS_RIGHT;
    if (view->page == PAGE_SAVED && app_slot(app)->focus == PANE_FIRST) {
        browser_move(&view->browser, key);
    } else if (view->page == PAGE_SWEEP && !is_sideways) {
        Scroll marked = {.row = (int)view->rank};
        scroll_by_key(&marked, key);
        view->rank = (size_t)MAX(marked.row, 0);
    } else {
        scroll_by_key(&view->scroll, key);
    }
}

static void pin(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    const RunEntry *entry = browser_entry(&view->browser);
    if (entry && entry->sweep)
        app_tell(app, TONE_BAD, "A baseline is one run, and this is a sweep.");
    else if (view->page <= PAGE_FIGURES)
        browser_pin(&view->browser);
}

static void sort(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    RunOrder order = view->browser.order;
    order.is_by_score = !order.is_by_score;
    browser_set_order(&view->browser, order);
}

static void choose_method(App *app, void *state, int key)
{
    RunsView *view = state;
    if (view->page == PAGE_MEASURES) {
        ablation_run_next_method(&view->ranker, app, key);
    } else if (view->page != PAGE_SWEEP) {
        browser_next_method(&view->browser, key);
    } else if (view->sweeper.study) {
        const GPtrArray *all = sweeper_figures(&view->sweeper, app_quantity(app))->plots;
        view->panel = cycle(view->panel % (all->len + 1), all->len + 1, key);
    }
}

static void show_as_saved(App *app, const GError *error)
{
    if (app_view(app) == &VIEW_RUNS && state_in(app)->page == PAGE_SAVED)
        bring_up(app, PAGE_FIGURES);
    app_tell(app, TONE_BAD, "These are the figures as saved. The run cannot be repeated here: %s",
             error->message);
}

static void restore_ranked(App *app, const RunsView *view)
{
    const Sweep sweep = sweeper_sweep(&view->sweeper);
    g_autoptr(GArray) ranking = sweep_ranking(&sweep, app_quantity(app));
    if (view->rank < ranking->len)
        restore_run(app, g_array_index(ranking, Entry, view->rank).result, show_as_saved);
}

static void restore(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    const RunEntry *entry = browser_entry(&view->browser);
    if (view->page == PAGE_MEASURES || notice(app, view))
        return;
    if (view->page == PAGE_SWEEP) {
        restore_ranked(app, view);
    } else if (entry->sweep && view->page == PAGE_SAVED && sweeper_is_busy(&view->sweeper)) {
        app_tell(app, TONE_BAD, "Another sweep is under way. Let it finish, or stop it with Esc.");
    } else if (entry->sweep && view->page == PAGE_SAVED) {
        sweeper_open(&view->sweeper, app, entry->sweep);
        view->panel = view->rank = 0;
        bring_up(app, PAGE_SWEEP);
    } else {
        if (saved_run_is_outdated(entry->head))
            app_tell(app, TONE_PLAIN, "An older earmap saved that run, so it is computed afresh.");
        restore_run(app, entry->head, show_as_saved);
    }
}

static const Action ACTIONS[] = {
    {{' '}, "page", "Show the next page", turn_page},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Pick a run, or scroll a table", move},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN}, NULL, "The same by ten", move},
    {SWEEP_KEYS},
    {SCORE_KEYS},
    {{'o'}, "sort", "Order the runs by their score, or by date", sort},
    {{'b'}, "baseline", "Pin the run as the baseline, or unpin it", pin},
    {{PRESS_ENTER}, "restore", "Restore its data and settings, or open a sweep", restore},
    {{'m', 'M'}, "method", "Pick the method of the list, the plot or the measures", choose_method},
    {{'[', ']'}, NULL, "Leaf through the run's figures", turn_sheet},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_RUNS = {
    .name = "Runs",
    .actions = ACTIONS,
    .pane_count = PANE_SECOND,
    .state_size = sizeof(RunsView),
    .clear = clear,
    .update = update,
    .draw = draw,
    .hint = hint,
    .source = source,
    .table = table,
    .plots = plots,
};
