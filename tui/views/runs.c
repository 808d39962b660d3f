/* The Runs view: the saved runs, all the figures of one, a sweep, and the body measurements ranked.
 */
#include "tui/views/runs.h"

#include "base/intern.h"
#include "experiment/saved_run.h"
#include "report/naming.h"
#include "report/result_sheets.h"
#include "report/sweep_report.h"
#include "tui/ablation_run.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/drill.h"
#include "tui/run_browser.h"
#include "tui/sweeper.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"
#include "tui/widgets/sweep_prompt.h"

extern const View VIEW_RUNS;

typedef enum { PAGE_SAVED, PAGE_FIGURES, PAGE_SWEEP, PAGE_FEATURES, PAGE_COUNT } Page;
static const char *const PAGE_NAMES[] = {"Saved runs", "Figures", "Sweep", "Anthropometry"};

enum { PANE_FIRST = 1, PANE_SECOND };
enum { PLOT_HEIGHT = 12, RANKING_ROWS = 7, RANKING_WIDTH = 78 };

typedef struct RunsView {
    RunBrowser browser;
    Sweeper sweeper;
    AblationRun ranker;
    size_t page, sheet, panel, rank;
    bool is_opened; /* the page was reached from the list, where Esc goes back to */
    int top;        /* the first entry in sight */
    Scroll scroll;
    bool is_on_figure;  /* the cursor, when it was last drawn */
    bool awaits_figure; /* Enter was pressed, and the marked run may still be being read */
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
    app_show_view(app, own_index());
    app_slot(app)->focus = PANE_FIRST;
    view->page = page;
    view->is_opened = false;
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

/* One of the selected run's sheets. Its result is NULL until the run has been read. */
typedef struct OpenSheet {
    const Result *result;
    ResultSheet sheet;
    size_t index, count;
} OpenSheet;

static OpenSheet current_sheet(App *app, const RunsView *view)
{
    const Result *result = browser_result(&view->browser);
    if (!result)
        return (OpenSheet){0};
    g_autoptr(GArray) sheets =
        result_sheets(&(Report){.result = result, .is_narrow = true}, app_quantity(app));
    const size_t index = view->sheet % sheets->len;
    return (OpenSheet){result, g_array_index(sheets, ResultSheet, index), index, sheets->len};
}

static Table *current_table(App *app, const RunsView *view, bool is_narrow)
{
    const OpenSheet open = current_sheet(app, view);
    const Report report = {
        .result = open.result, .shows_margins = !is_narrow, .is_narrow = is_narrow};
    return open.result ? sheet_table(&report, &open.sheet) : NULL;
}

static const Quantity *sweep_quantity(App *app, RunsView *view)
{
    return sweeper_figures(&view->sweeper, app_quantity(app))->quantity;
}

/* The sweep's plots one at a time; after the last, all together. NULL with none. */
static GPtrArray *chosen_panels(App *app, RunsView *view)
{
    const GPtrArray *all = sweeper_figures(&view->sweeper, app_quantity(app))->plots;
    const size_t panel = view->panel % (all->len + 1);
    GPtrArray *chosen = all->len > 0 ? plots_new() : NULL;
    for (size_t i = 0; i < all->len; i++) {
        if (i == panel || panel == all->len)
            g_ptr_array_add(chosen, plot_ref(all->pdata[i]));
    }
    return chosen;
}

static GPtrArray *plots(App *app, void *state)
{
    RunsView *view = state;
    if (view->page == PAGE_SWEEP && view->sweeper.study)
        return chosen_panels(app, view);
    const OpenSheet open = view->page == PAGE_FIGURES ? current_sheet(app, view) : (OpenSheet){0};
    return open.result ? sheet_plots(open.result, &open.sheet) : NULL;
}

static Table *list_table(const RunBrowser *browser, size_t first, size_t end)
{
    return runs_table(&(RunsPage){.list = browser->list,
                                  .entries = browser->entries,
                                  .differences = &browser->differences,
                                  .order = browser->order,
                                  .baseline = browser->baseline_id,
                                  .first = first,
                                  .end = end});
}

static Table *table(App *app, void *state)
{
    RunsView *view = state;
    if (view->page == PAGE_SWEEP) {
        const Sweep sweep = sweeper_sweep(&view->sweeper);
        return sweep.study ? ranking_table(&sweep, sweep_quantity(app, view)) : NULL;
    }
    if (view->page == PAGE_FEATURES)
        return ablation_run_table(&view->ranker, app_quantity(app));
    if (!browser_entry(&view->browser))
        return NULL;
    if (view->page == PAGE_FIGURES)
        return current_table(app, view, false);
    return app_slot(app)->focus == PANE_FIRST ? list_table(&view->browser, 0, SIZE_MAX)
                                              : browser_comparison(&view->browser);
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
    if (view->page == PAGE_FEATURES)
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
    g_autoptr(Table) comparison = browser_comparison(&view->browser);
    const int half = body.height / 2, wanted = table_widget_height(comparison, body.width);
    const Demand demands[] = {{3, 2 + (int)view->browser.entries->len},
                              {MIN(wanted, half), wanted},
                              {2, 1 + paragraph_height(command, body.width - 1)}};
    Rect rects[G_N_ELEMENTS(demands)];
    layout_stack(&body, demands, G_N_ELEMENTS(demands), 2, rects);
    draw_list(view, canvas, rects[0], app_slot(app)->focus == PANE_FIRST);
    if (app_slot(app)->focus == PANE_SECOND)
        table_cursor_move(&view->scroll, comparison, PRESS_NONE);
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
    g_autoptr(Table) figures = current_table(app, view, true);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (!figures)
        return;
    const bool is_on_plots = shown && app_slot(app)->focus == PANE_SECOND;
    const int height = table_widget_height(figures, body.width);
    view->is_on_figure = table_cursor_move(&view->scroll, figures, PRESS_NONE) && !is_on_plots;
    if (!is_on_plots || height + PLOT_HEIGHT <= body.height)
        table_widget_draw(canvas, rect_cut_top(&body, height), figures, &view->scroll,
                          !is_on_plots);
    if (shown && body.height >= PLOT_HEIGHT)
        plot_widget_draw_all(canvas, body, shown, is_on_plots);
    else if (shown)
        canvas_pane(canvas, body, "Tab opens: a plot", false);
}

static void draw_sweep(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    const Table *ranking = sweeper_figures(&view->sweeper, app_quantity(app))->ranking;
    g_autoptr(GPtrArray) panels = chosen_panels(app, view);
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

static void draw_features(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    g_autoptr(Table) ranking = table(app, view);
    table_widget_draw(canvas, body, ranking, &view->scroll, true);
}

/* What stands in for the page; NULL if it has something to show. */
static const char *notice(App *app, RunsView *view)
{
    const AblationRun *ranker = &view->ranker;
    if (view->page == PAGE_FEATURES && (ranker->refusal || run_error(ranker->run)))
        return (ranker->refusal ? ranker->refusal : run_error(ranker->run))->message;
    if (view->page == PAGE_FEATURES)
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
    if (notice(app, view))
        progress_draw_notice(canvas, body, notice(app, view));
    else if (view->page == PAGE_SAVED)
        draw_saved(app, view, canvas, body);
    else if (view->page == PAGE_FIGURES)
        draw_figures(app, view, canvas, body);
    else if (view->page == PAGE_SWEEP)
        draw_sweep(app, view, canvas, body);
    else
        draw_features(app, view, canvas, body);
}

static char *hint(App *app, void *state)
{
    RunsView *view = state;
    if (notice(app, view))
        return NULL;
    if (view->page == PAGE_SWEEP)
        return sweeper_progress(&view->sweeper);
    if (view->page == PAGE_FEATURES) {
        g_autofree char *progress = ablation_run_progress(&view->ranker);
        return g_strconcat(progress, " With the Study view's settings.", NULL);
    }
    const OpenSheet open = view->page == PAGE_FIGURES ? current_sheet(app, view) : (OpenSheet){0};
    if (open.result)
        return g_strdup_printf("As saved, on %s: sheet %zu of %zu.", open.result->dataset_name,
                               open.index + 1, open.count);
    if (saved_run_is_outdated(browser_entry(&view->browser)->head))
        return g_strdup(
            "An older earmap saved this run. Its figures are kept, and none is reused.");
    return NULL;
}

static char *explain(G_GNUC_UNUSED App *app, void *state)
{
    static const char *const texts[PAGE_COUNT] = {
        [PAGE_SAVED] = "Each row is a finished run, with only the settings in which the runs "
                       "differ. Its figure is that of "
                       "the method which changed most since the run before. A run that is part of "
                       "another is not listed. Below, "
                       "the marked run is tested against the baseline, if one is pinned, and "
                       "otherwise against the run "
                       "before. A row with one number did not change.",
        [PAGE_FIGURES] =
            "All the tables of the marked run, as they were saved, one sheet at a time.",
        [PAGE_SWEEP] = "A sweep runs the study once for each combination of values, which is a "
                       "cell. Each row is one "
                       "method in one cell, with its paired difference from the population mean. "
                       "Holm's p allows for "
                       "the number of rows. Pin a row to test the others against its cell.",
        [PAGE_FEATURES] =
            ("What each body measurement adds to a prediction: alone, and after all the "
             "others. A negative difference helps."),
    };
    return g_strdup(texts[((const RunsView *)state)->page]);
}

static const char *page_name(G_GNUC_UNUSED const void *state, size_t index)
{
    return index < PAGE_COUNT ? PAGE_NAMES[index] : NULL;
}

static size_t current_page(const void *state)
{
    return ((const RunsView *)state)->page;
}

static void show_page(App *app, G_GNUC_UNUSED void *state, size_t page)
{
    bring_up(app, (Page)page);
}

static bool back(App *app, void *state)
{
    if (!((const RunsView *)state)->is_opened)
        return false;
    bring_up(app, PAGE_SAVED);
    return true;
}

static void show_variant(App *app, void *state, int key)
{
    RunsView *view = state;
    if (view->page == PAGE_SAVED) {
        bring_up(app, PAGE_FIGURES)->is_opened = true;
    } else if (view->page == PAGE_FIGURES) {
        const OpenSheet open = current_sheet(app, view);
        view->sheet = cycle(open.index, open.count, key);
        view->scroll = (Scroll){0};
    } else if (view->page == PAGE_SWEEP && view->sweeper.study) {
        const GPtrArray *all = sweeper_figures(&view->sweeper, app_quantity(app))->plots;
        view->panel = cycle(view->panel % (all->len + 1), all->len + 1, key);
    }
}

/* The table that has the cursor, if that goes from figure to figure; otherwise NULL. */
static Table *table_of_figures(App *app, const RunsView *view)
{
    const bool is_on_first = app_slot(app)->focus == PANE_FIRST;
    if (view->page == PAGE_SAVED && !is_on_first && browser_entry(&view->browser))
        return browser_comparison(&view->browser);
    return view->page == PAGE_FIGURES && is_on_first ? current_table(app, view, true) : NULL;
}

static void move(App *app, void *state, int key)
{
    RunsView *view = state;
    const bool is_sideways = key == PRESS_LEFT || key == PRESS_RIGHT;
    g_autoptr(Table) figures = table_of_figures(app, view);
    view->awaits_figure = false;
    if (figures) {
        table_cursor_move(&view->scroll, figures, key);
    } else if (view->page == PAGE_SAVED) {
        browser_move(&view->browser, key);
    } else if (view->page == PAGE_SWEEP && !is_sideways) {
        Scroll marked = {.row = (int)view->rank};
        scroll_by_key(&marked, key);
        view->rank = (size_t)MAX(marked.row, 0);
    } else {
        scroll_by_key(&view->scroll, key);
    }
}

/* The marked row of the ranking. Its result is NULL if there is none. */
static Entry marked_row(App *app, RunsView *view)
{
    const Sweep sweep = sweeper_sweep(&view->sweeper);
    g_autoptr(GArray) ranking = sweep_ranking(&sweep, sweep_quantity(app, view));
    return view->rank < ranking->len ? g_array_index(ranking, Entry, view->rank) : (Entry){0};
}

/* Of the marked run, cell or sweep; NULL if there is none, or it has not finished. */
static const char *marked_id(App *app, RunsView *view)
{
    if (view->page == PAGE_FEATURES || notice(app, view))
        return NULL;
    if (view->page != PAGE_SWEEP) {
        const RunEntry *entry = browser_entry(&view->browser);
        return entry->sweep ? sweep_id_of(entry->sweep) : entry->id;
    }
    /* A cell gets its fingerprint when it has finished. */
    const Result *cell = marked_row(app, view).result;
    if (!cell || !cell->fingerprint)
        return NULL;
    g_autofree char *id = saved_run_id(cell->study, cell->settings, cell->fingerprint);
    return intern(id);
}

static void pin(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    const char *id = marked_id(app, view);
    if (!id) {
        app_tell(app, TONE_BAD, "Only a finished run can be pinned.");
    } else if (view->page == PAGE_SWEEP) {
        const Result *cell = marked_row(app, view).result;
        const bool is_pinned = cell != view->sweeper.reference;
        sweeper_set_reference(&view->sweeper, is_pinned ? cell : NULL);
        if (is_pinned != (id == view->browser.baseline_id))
            browser_pin(&view->browser, id);
    } else if (browser_entry(&view->browser)->sweep) {
        app_tell(app, TONE_BAD, "A baseline is one run. Open the sweep, and pin one of its cells.");
    } else {
        browser_pin(&view->browser, id);
    }
}

static bool take_name(App *app, const char *text, const void *id, G_GNUC_UNUSED GError **error)
{
    name_run(app, id, text);
    return true;
}

static void ask_for_name(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    const char *id = marked_id(app, view);
    if (!id) {
        app_tell(app, TONE_BAD, "Only a finished run can be named.");
        return;
    }
    const char *name =
        view->browser.list ? g_hash_table_lookup(view->browser.list->names, id) : NULL;
    prompt_open(app, "Name", "A name for the marked run. An empty one takes it away.",
                name ? name : "", take_name, id);
}

static void sort(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    RunOrder order = view->browser.order;
    order.is_by_score = !order.is_by_score;
    if (view->page == PAGE_SAVED)
        browser_set_order(&view->browser, order);
}

static void choose_method(App *app, void *state, int key)
{
    RunsView *view = state;
    if (view->page == PAGE_FEATURES)
        ablation_run_next_method(&view->ranker, app, key);
    else if (view->page == PAGE_SAVED)
        browser_next_method(&view->browser, key);
}

/* Brings up the study's view with these settings. */
static bool move_to_run(App *app, Settings settings, const void *study, GError **error)
{
    const Dataset *before = app->dataset;
    const bool is_first = study == app->study.study;
    const Settings moved = is_first ? settings : with_databases_of(app->settings, settings);
    if (!experiment_prepare(&(Experiment){0}, app->engine, study, settings, error) ||
        ((is_first || !settings_equal(moved, app->settings)) &&
         !app_move_to_data(app, moved, error)))
        return false;
    if (app->dataset != before)
        app_tell(app, TONE_PLAIN, "Switched to %s, which that run is of.", app->dataset->name);
    app_show_view(app, view_of_study(study));
    return is_first || app_change_settings(app, settings, error);
}

static void restore(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    if (view->page == PAGE_FEATURES || notice(app, view))
        return;
    const Result *run = view->page == PAGE_SWEEP ? marked_row(app, view).result
                                                 : browser_entry(&view->browser)->head;
    if (run && run->fingerprint && saved_run_is_outdated(run))
        app_tell(app, TONE_PLAIN, "An older earmap saved that run, so it is computed afresh.");
    if (run)
        open_databases(app, run->settings, move_to_run, run->study,
                       "That run cannot be repeated here: ");
}

static void open_row(App *app, const Result *result, Row row, const Quantity *quantity)
{
    const Metric metric = metric_of(quantity);
    if (result && row.method && result_find(result, row, metric))
        drill_open_saved(
            app, result,
            (FigureLink){intern(row.method), NULL, metric.key, metric.column, row.count});
    else
        app_tell(app, TONE_PLAIN, "This row has no figure to open.");
}

/* Once the marked run has been read. */
static void open_figure(App *app, RunsView *view)
{
    const RunEntry *entry = browser_entry(&view->browser);
    const Result *result = browser_result(&view->browser);
    g_autoptr(Table) figures = table_of_figures(app, view);
    const FigureLink *link = figures ? table_cursor_move(&view->scroll, figures, PRESS_NONE) : NULL;
    if (link && result)
        drill_open_saved(app, result, *link);
    else if (view->page == PAGE_SAVED && !figures)
        open_row(app, result, entry->row, view->browser.order.quantity);
}

static void open_marked(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    const RunEntry *entry = browser_entry(&view->browser);
    if (view->page == PAGE_FEATURES || notice(app, view))
        return;
    if (view->page == PAGE_SWEEP) {
        const Entry marked = marked_row(app, view);
        open_row(app, marked.result, marked.row, sweep_quantity(app, view));
    } else if (!entry->sweep || view->page != PAGE_SAVED || app_slot(app)->focus != PANE_FIRST) {
        view->awaits_figure = true;
    } else if (sweeper_is_busy(&view->sweeper)) {
        app_tell(app, TONE_BAD, "Another sweep is under way. Let it finish, or stop it with Esc.");
    } else {
        sweeper_open(&view->sweeper, app, entry->sweep);
        view->panel = view->rank = 0;
        bring_up(app, PAGE_SWEEP)->is_opened = true;
    }
}

static void update(App *app, void *state, bool is_shown)
{
    RunsView *view = state;
    RunBrowser *browser = &view->browser;
    sweeper_update(&view->sweeper, app);
    ablation_run_update(&view->ranker, app, is_shown && view->page == PAGE_FEATURES);
    if (is_shown && browser->order.quantity != app_quantity(app)) {
        RunOrder order = browser->order;
        order.quantity = app_quantity(app);
        browser_set_order(browser, order);
    }
    const bool is_browsing = is_shown && view->page <= PAGE_FIGURES;
    browser_update(browser, app, is_browsing);
    view->awaits_figure &= is_browsing && browser_entry(browser);
    if (view->awaits_figure && browser->shown.id == browser_entry(browser)->id) {
        view->awaits_figure = false;
        open_figure(app, view);
    }
}

static size_t panes_now(const void *state)
{
    return current_page(state) == PAGE_FEATURES ? PANE_FIRST : PANE_SECOND;
}

static bool uses_key(const void *state, int key)
{
    static const char *const keys[PAGE_COUNT] = {[PAGE_SAVED] = "\nGPvsSym",
                                                 [PAGE_FIGURES] = "GPvy",
                                                 [PAGE_SWEEP] = "\nGPvsy",
                                                 [PAGE_FEATURES] = "ym"};
    const RunsView *view = state;
    if (view->page == PAGE_SWEEP && !view->sweeper.study)
        return key == 's';
    if (view->page == PAGE_FIGURES && key == PRESS_ENTER)
        return view->is_on_figure;
    return strchr(keys[view->page], key);
}

static const Action ACTIONS[] = {
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Mark a run or a figure", move},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN}, NULL, "The same by ten", move},
    {{PRESS_ENTER}, "open", "Open the figure by subject, or the sweep", open_marked},
    {{'G'}, "restore", "Go back to the run's data and settings", restore},
    {{'P'}, "pin", "Pin the run or cell to test others against, or unpin it", pin},
    {{'v', 'V'}, "variant", "Show the run's next sheet, or the sweep's next plot", show_variant},
    {SWEEP_KEYS},
    {{'S'}, "sort", "Order the runs by their score, or by date", sort},
    {SCORE_KEYS},
    {{'m', 'M'}, "method", "Pick the method whose score is shown", choose_method},
    {{0}, "name", "Give the marked run a name", ask_for_name},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_RUNS = {
    .name = "Runs",
    .actions = ACTIONS,
    .panes_now = panes_now,
    .uses_key = uses_key,
    .state_size = sizeof(RunsView),
    .clear = clear,
    .update = update,
    .draw = draw,
    .hint = hint,
    .source = source,
    .table = table,
    .plots = plots,
    .about = "Every run that finishes is saved, and listed here. You can compare runs, name them "
             "and go back to their settings. A sweep tries many values of a setting.",
    .explain = explain,
    .page_name = page_name,
    .page = current_page,
    .show_page = show_page,
    .back = back,
};
