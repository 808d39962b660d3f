/* The Runs view: the saved runs, and a sweep. */
#include "report/naming.h"
#include "report/runs_report.h"
#include "report/sweep_plots.h"
#include "report/sweep_report.h"
#include "tui/app.h"
#include "tui/run_listing.h"
#include "tui/sweeper.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

typedef enum { PAGE_SAVED, PAGE_SWEEP, PAGE_COUNT } Page;
static const char *const PAGE_NAMES[] = {"Saved runs", "Sweep", NULL};
enum { PANE_LIST = 1, PANE_COMPARISON };

typedef struct RunsView {
    RunListing *listing, *next_listing; /* both NULL while the view is hidden */
    size_t saves_seen, page, selected;
    Result *shown, *baseline; /* the selected run and the baseline, whole; or NULL */
    Scroll list_scroll, comparison_scroll;
    Sweeper sweeper;
} RunsView;

static void drop_listings(RunsView *view)
{
    g_clear_pointer(&view->listing, run_listing_free);
    g_clear_pointer(&view->next_listing, run_listing_free);
    g_clear_pointer(&view->shown, result_unref);
    g_clear_pointer(&view->baseline, result_unref);
}

static void clear(void *state)
{
    drop_listings(state);
    sweeper_clear(&((RunsView *)state)->sweeper);
}

static const StoredRun *selected(const RunsView *view)
{
    return view->listing && view->listing->runs->len
               ? &g_array_index(view->listing->runs, StoredRun, view->selected)
               : NULL;
}

static void read_selected(App *app, RunsView *view)
{
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&view->shown, result_unref);
    view->shown = selected(view) ? store_read(selected(view)->id, &error) : NULL;
    if (error)
        app_tell(app, TONE_BAD, "%s", error->message);
}

static void read_baseline(RunsView *view)
{
    g_clear_pointer(&view->baseline, result_unref);
    view->baseline = view->listing->baseline ? store_read(view->listing->baseline, NULL) : NULL;
}

/* The selection stays on its run when newer ones arrive above it. */
static void take_listing(App *app, RunsView *view)
{
    const RunListing *next = view->next_listing;
    const StoredRun *chosen = selected(view);
    view->selected = 0;
    for (size_t i = 0; chosen && i < next->runs->len; i++) {
        if (g_str_equal(g_array_index(next->runs, StoredRun, i).id, chosen->id))
            view->selected = i;
    }
    if (next->complaints->len > 0 && !view->listing)
        app_tell(app, TONE_BAD, "Saved runs that cannot be read: %u. %s", next->complaints->len,
                 (const char *)next->complaints->pdata[0]);
    g_clear_pointer(&view->listing, run_listing_free);
    view->listing = g_steal_pointer(&view->next_listing);
    read_selected(app, view);
    read_baseline(view);
}

static void update(App *app, void *state, bool is_shown)
{
    RunsView *view = state;
    sweeper_update(&view->sweeper, app);
    if (!is_shown) {
        drop_listings(view);
        return;
    }
    if (view->next_listing && view->next_listing->is_ready)
        take_listing(app, view);
    if (!view->next_listing &&
        (!view->listing || (view->saves_seen != app->saves && view->page == PAGE_SAVED))) {
        view->saves_seen = app->saves;
        view->next_listing = run_listing_start(app->engine);
    }
}

/* NULL if the baseline is the selected run itself. */
static const Result *compared(const RunsView *view)
{
    return g_strcmp0(selected(view)->id, view->listing->baseline) == 0 ? NULL : view->baseline;
}

static GPtrArray *plots(G_GNUC_UNUSED App *app, void *state)
{
    const RunsView *view = state;
    const Sweeper *sweeper = &view->sweeper;
    return view->page == PAGE_SWEEP && sweeper->setting
               ? sweep_curves(&(Sweep){&STUDY_FROM_MEASURES, sweeper->cells, sweeper->results},
                              quantity_at(0), sweeper->setting)
               : NULL;
}

static Table *table(App *app, void *state)
{
    const RunsView *view = state;
    if (view->page == PAGE_SWEEP)
        return view->sweeper.setting
                   ? ranking_table(
                         &(Sweep){&STUDY_FROM_MEASURES, view->sweeper.cells, view->sweeper.results},
                         quantity_at(0))
                   : NULL;
    if (!view->listing)
        return NULL;
    if (app_slot(app)->focus == PANE_LIST || !view->shown)
        return runs_table(view->listing->runs, view->listing->baseline);
    Table *comparison = comparison_table(view->shown, compared(view));
    table_append_column(comparison, "run on", view->shown->dataset_name);
    return comparison;
}

static void draw_saved(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    const Result *result = view->shown ? view->shown : selected(view)->head;
    const Table *list = view->listing->table;
    g_autofree char *command = command_for("earmap", result->study, result->settings);
    g_autoptr(Table) comparison = comparison_table(result, compared(view));
    const int half = body.height / 2, wanted = table_widget_height(comparison, body.width);
    const Demand demands[] = {{3, table_widget_height(list, body.width)},
                              {MIN(wanted, half), wanted},
                              {2, 1 + paragraph_height(command, body.width - 1)}};
    Rect rects[G_N_ELEMENTS(demands)];
    layout_stack(&body, demands, G_N_ELEMENTS(demands), 2, rects);
    view->list_scroll.selected = (int)view->selected + 1;
    table_widget_draw(canvas, rects[0], list, &view->list_scroll,
                      app_slot(app)->focus == PANE_LIST);
    table_widget_draw(canvas, rects[1], comparison, &view->comparison_scroll,
                      app_slot(app)->focus == PANE_COMPARISON);
    Rect area = canvas_pane(canvas, rects[2], "To repeat it", false);
    rect_cut_left(&area, 1);
    canvas_paragraph(canvas, &area, TONE_PLAIN, command);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    RunsView *view = state;
    const Session *session = view->sweeper.session;
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown && session)
        folds_widget_draw(canvas,
                          rect_cut_bottom(&body, folds_widget_demand(session, body.width).wanted),
                          session);
    if (shown)
        plot_widget_draw_all(canvas, body, shown, true);
    else if (view->page == PAGE_SWEEP)
        progress_draw_notice(
            canvas, body,
            "Press s to sweep one setting, with the others as they are in the Study view.");
    else if (selected(view))
        draw_saved(app, view, canvas, body);
    else if (view->listing)
        progress_draw_notice(canvas, body,
                             "No run has finished yet. Each one that does is kept here.");
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const RunsView *view = state;
    if (view->page == PAGE_SWEEP)
        return view->sweeper.setting
                   ? g_strdup_printf("%u of %u values done.", view->sweeper.results->len,
                                     view->sweeper.cells->len)
                   : NULL;
    return g_strdup(view->baseline
                        ? "Pick a run to compare it with the baseline."
                        : "Pin a run as the baseline with b, to compare others with it.");
}

static void move(App *app, void *state, int key)
{
    RunsView *view = state;
    if (key == ' ')
        view->page = cycle(view->page, PAGE_COUNT, key);
    else if (app_slot(app)->focus == PANE_COMPARISON)
        scroll_by_key(&view->comparison_scroll, key);
    else if (selected(view) && (key == PRESS_UP || key == PRESS_DOWN)) {
        view->selected = cycle(view->selected, view->listing->runs->len, key);
        read_selected(app, view);
    }
}

static void pin(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    RunListing *listing = view->listing;
    if (!selected(view))
        return;
    char *id =
        g_strcmp0(selected(view)->id, listing->baseline) == 0 ? NULL : g_strdup(selected(view)->id);
    g_free(listing->baseline);
    listing->baseline = id;
    table_free(listing->table);
    listing->table = runs_table(listing->runs, id);
    read_baseline(view);
    g_autoptr(GError) error = NULL;
    if (!store_set_baseline(id, &error))
        app_tell(app, TONE_BAD, "The baseline will not be remembered: %s", error->message);
}

static void restore(App *app, void *state, G_GNUC_UNUSED int key)
{
    const StoredRun *run = selected(state);
    if (!run || ((RunsView *)state)->page != PAGE_SAVED)
        return;
    const char *data = settings_text(run->head->settings, &SETTING_DATA);
    if (!g_str_equal(data, settings_text(app->settings, &SETTING_DATA))) {
        app_tell(app, TONE_BAD, "That run is of other data, %s. The command below repeats it.",
                 data);
        return;
    }
    const size_t here = app->view;
    g_autoptr(GError) error = NULL;
    app->view = view_named(run->head->study == &STUDY_FROM_MEASURES ? "Study" : "Sparse");
    if (!app_change_settings(app, run->head->settings, &error)) {
        app->view = here;
        app_tell(app, TONE_BAD, "%s", error->message);
    }
}

static bool take_sweep(App *app, const char *text, const void *subject, GError **error)
{
    RunsView *view = (RunsView *)subject;
    view->page = PAGE_SWEEP;
    return sweeper_start(&view->sweeper, app, text, error);
}

static void ask_for_sweep(App *app, void *state, G_GNUC_UNUSED int key)
{
    prompt_open(app, "Sweep",
                "A setting and values: k 8,16,32 or hidden 10..50+20 or criteria 1,2,3/2,3/3",
                "dims 1..8", take_sweep, state);
}

static const Action ACTIONS[] = {
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT},
     NULL,
     "Pick a run, or scroll its figures",
     move},
    {{'b'}, "baseline", "Pin it as the baseline, or unpin it", pin},
    {{PRESS_ENTER}, "restore", "Restore its settings", restore},
    {{'s'}, "sweep", "Sweep one setting", ask_for_sweep},
    {{' '}, "page", "Switch between the runs and the sweep", move},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_RUNS = {
    "Runs",         ACTIONS,          PANE_COMPARISON, .state_size = sizeof(RunsView),
    .clear = clear, .update = update, .draw = draw,    .hint = hint,
    .table = table, .plots = plots,
};
