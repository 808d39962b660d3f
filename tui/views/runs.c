/* The Runs view: the saved runs, and a sweep. */
#include "report/runs_report.h"
#include "report/store.h"
#include "report/sweep_report.h"
#include "tui/app.h"
#include "tui/sweeper.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

typedef enum { PAGE_SAVED, PAGE_SWEEP, PAGE_COUNT } Page;
static const char *const PAGE_NAMES[] = {"Saved runs", "Sweep", NULL};
enum { PANE_LIST = 1, PANE_COMPARISON };

typedef struct RunsView {
    GPtrArray *records; /* NULL while the view is hidden */
    size_t saves_seen, page, selected;
    const Record *baseline;
    Scroll list_scroll, comparison_scroll;
    Sweeper sweeper;
} RunsView;

static void clear(void *state)
{
    RunsView *view = state;
    g_clear_pointer(&view->records, g_ptr_array_unref);
    sweeper_clear(&view->sweeper);
}

static const Record *selected(const RunsView *view)
{
    return view->records->len ? view->records->pdata[view->selected] : NULL;
}

/* The selection stays on its run when newer ones arrive above it. */
static void reload(App *app, RunsView *view)
{
    g_autoptr(GPtrArray) complaints = g_ptr_array_new_with_free_func(g_free),
                         earlier = view->records;
    g_autofree char *baseline = store_baseline(),
                    *chosen = earlier && selected(view) ? record_id(selected(view)) : NULL;
    view->records = store_list(complaints);
    view->saves_seen = app->saves;
    view->baseline = NULL;
    view->selected = 0;
    for (size_t i = 0; i < view->records->len; i++) {
        g_autofree char *id = record_id(view->records->pdata[i]);
        view->baseline = g_strcmp0(id, baseline) == 0 ? view->records->pdata[i] : view->baseline;
        view->selected = g_strcmp0(id, chosen) == 0 ? i : view->selected;
    }
    if (complaints->len > 0 && !earlier)
        app_tell(app, TONE_BAD, "Saved runs that cannot be read: %u. %s", complaints->len,
                 (const char *)complaints->pdata[0]);
}

static void update(App *app, void *state, bool is_shown)
{
    RunsView *view = state;
    sweeper_update(&view->sweeper, app);
    if (!is_shown)
        g_clear_pointer(&view->records, g_ptr_array_unref);
    else if (!view->records || (view->saves_seen != app->saves && view->page == PAGE_SAVED))
        reload(app, view);
}

static GPtrArray *plots(G_GNUC_UNUSED App *app, void *state)
{
    const RunsView *view = state;
    const Sweeper *sweeper = &view->sweeper;
    return view->page == PAGE_SWEEP && sweeper->setting
               ? plots_of(sweep_plot(sweeper->cells, sweeper->setting, sweeper->records), NULL)
               : NULL;
}

static Table *table(App *app, void *state)
{
    const RunsView *view = state;
    if (view->page == PAGE_SWEEP)
        return view->sweeper.setting ? sweep_table(view->sweeper.records) : NULL;
    if (app_slot(app)->focus == PANE_LIST || !selected(view))
        return runs_table(view->records, view->baseline);
    Table *comparison = comparison_table(selected(view), view->baseline);
    table_append_column(comparison, "run on", record_origin(selected(view))->dataset_name);
    return comparison;
}

static void draw_saved(App *app, RunsView *view, const Canvas *canvas, Rect body)
{
    const Record *record = selected(view);
    g_autofree char *command =
        command_for("earmap", &record_origin(record)->settings, record->purpose, record->folder);
    g_autoptr(Table) list = runs_table(view->records, view->baseline),
                     comparison = comparison_table(record, view->baseline);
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
    else
        progress_draw_notice(canvas, body,
                             "No run has finished yet. Each one that does is kept here.");
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const RunsView *view = state;
    if (view->page == PAGE_SWEEP)
        return view->sweeper.setting
                   ? g_strdup_printf("%u of %u values done.", view->sweeper.records->len,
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
    else if (key == PRESS_UP || key == PRESS_DOWN)
        view->selected = cycle(view->selected, view->records->len, key);
}

static void pin(App *app, void *state, G_GNUC_UNUSED int key)
{
    RunsView *view = state;
    const Record *baseline = selected(view) == view->baseline ? NULL : selected(view);
    g_autofree char *id = baseline ? record_id(baseline) : NULL;
    g_autoptr(GError) error = NULL;
    view->baseline = baseline;
    if (!store_set_baseline(id, &error))
        app_tell(app, TONE_BAD, "The baseline will not be remembered: %s", error->message);
}

static void restore(App *app, void *state, G_GNUC_UNUSED int key)
{
    const Record *record = selected(state);
    if (!record || ((RunsView *)state)->page != PAGE_SAVED)
        return;
    const size_t here = app->view;
    g_autoptr(GError) error = NULL;
    app->view = view_named(record->study ? "Study" : "Sparse");
    if (!app_change_settings(app, &record_origin(record)->settings, &error)) {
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
