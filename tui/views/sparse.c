/* The Sparse view: study 2. It runs only while it is shown. */
#include "complete/layout.h"
#include "report/sparse_report.h"
#include "tui/app.h"
#include "tui/request.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

typedef enum { PAGE_TABLE, PAGE_CURVE, PAGE_MAP, PAGE_MEDIAN, PAGE_PLAN, PAGE_COUNT } Page;
static const char *const PAGE_NAMES[] = {"Table", "Curve", "Map", "Median plane", "Plan", NULL};

enum { PLOT_HEIGHT = 12 };

typedef struct SparseView {
    Settings settings;
    Track track;
    GError *refusal; /* why the study cannot start */
    bool was_shown;
    Run *run; /* the preview or the plan */
    size_t page, method, count_index, subject;
    Ear ear;
    Scroll scroll;
} SparseView;

static void start(App *app, void *state)
{
    *(SparseView *)state = (SparseView){app->settings,
                                        {FOR_SPARSE, app->study.uses_store, NULL, NULL, false},
                                        .method = method_named("hybrid"),
                                        .count_index = 1};
}

static void clear(void *state)
{
    SparseView *view = state;
    track_clear(&view->track);
    g_clear_error(&view->refusal);
    g_clear_pointer(&view->run, run_free);
}

static Settings *settings(void *state)
{
    return &((SparseView *)state)->settings;
}

static bool accept(App *app, void *state, Settings *changed, GError **error)
{
    SparseView *view = state;
    if (view->track.session)
        return track_start(&view->track, app->engine, changed, error);
    view->was_shown = false; /* so that the next update tries them */
    return true;
}

static const SparseResult *result_of(const SparseView *view)
{
    return view->track.session->record->sparse;
}

static size_t chosen_count(const SparseView *view)
{
    return result_of(view)->counts.values[view->count_index];
}

static void request_detail(App *app, SparseView *view)
{
    view->count_index = MIN(view->count_index, result_of(view)->counts.length - 1);
    view->subject %= result_of(view)->origin.subject_names->len;
    Settings one_count = view->settings;
    g_autofree char *count = g_strdup_printf("%zu", chosen_count(view));
    setting_parse(setting_named("measurements"), count, &one_count, NULL);
    const Job job = view->page == PAGE_PLAN
                        ? (Job){{0}, {&STAGE_PLAN}}
                        : (Job){method_task(view->method, view->subject), {&STAGE_PREVIEW}};
    request_jobs(app, &view->run, &one_count, &job, view->page >= PAGE_MAP);
}

static void update(App *app, void *state, bool is_shown)
{
    SparseView *view = state;
    const Session *session = view->track.session;
    const bool is_wanted = is_shown && (!view->was_shown || app->order == ORDER_RESUME);
    view->was_shown = is_shown;
    if (is_wanted && (!session || run_state(session->run) != RUN_FINISHED)) {
        g_clear_error(&view->refusal);
        track_start(&view->track, app->engine, &view->settings, &view->refusal);
    }
    if (!view->track.session)
        return;
    if (!is_shown || app->order == ORDER_CANCEL)
        run_cancel(view->track.session->run);
    app_follow(app, view->track.session);
    if (is_shown)
        request_detail(app, view);
    else
        g_clear_pointer(&view->run, run_free);
}

static GPtrArray *plots(App *app, void *state)
{
    const SparseView *view = state;
    if (!view->track.session || view->page == PAGE_PLAN)
        return NULL;
    if (view->page <= PAGE_CURVE)
        return plots_of(sparse_curve_plot(result_of(view)), NULL);
    const Preview *preview = run_value(view->run, 0, &STAGE_PREVIEW);
    if (preview && view->page == PAGE_MAP)
        return plots_of(sparse_map_plot(app->dataset, preview, view->ear), NULL);
    return preview ? sparse_median_plots(app->dataset, preview, view->ear) : NULL;
}

static Table *page_table(const App *app, const SparseView *view, int decimals)
{
    if (!view->track.session || view->page != PAGE_PLAN)
        return view->track.session
                   ? sparse_table(result_of(view),
                                  view->track.previous ? view->track.previous->sparse : NULL,
                                  decimals)
                   : NULL;
    const GArray *plan = run_value(view->run, 0, &STAGE_PLAN);
    return plan ? directions_table(app->dataset, plan, chosen_count(view)) : NULL;
}

static Table *table(App *app, void *state)
{
    return page_table(app, state, 3);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    SparseView *view = state;
    const bool has_focus = app_slot(app)->focus != FOCUS_SETTINGS;
    if (!view->track.session) {
        progress_draw_notice(canvas, body, view->refusal->message);
        return;
    }
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    g_autoptr(Table) shown_table =
        view->page == PAGE_TABLE || view->page == PAGE_PLAN ? page_table(app, view, 2) : NULL;
    if (view->page == PAGE_TABLE)
        folds_widget_draw(
            canvas,
            rect_cut_bottom(&body, folds_widget_demand(view->track.session, body.width).wanted),
            view->track.session);
    if (shown_table)
        table_widget_draw(canvas, rect_cut_top(&body, table_widget_height(shown_table, body.width)),
                          shown_table, &view->scroll, has_focus);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown && (!shown_table || body.height >= PLOT_HEIGHT))
        plot_widget_draw_all(canvas, body, shown, has_focus && !shown_table);
    else if (!shown_table)
        progress_draw_waiting(canvas, body, view->run);
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const SparseView *view = state;
    if (!view->track.session)
        return NULL;
    if (view->page <= PAGE_CURVE)
        return g_strdup(
            "Each subject is left out in turn, and only its unmeasured directions count.");
    if (view->page == PAGE_PLAN)
        return g_strdup_printf(
            "Where to take %zu measurements; n changes that. Export it as a layout.",
            chosen_count(view));
    return g_strdup_printf(
        "%s by %s from %zu measurements. [ ] picks the subject and o the ear.",
        (const char *)result_of(view)->origin.subject_names->pdata[view->subject],
        method_at(view->method)->choice.name, chosen_count(view));
}

static void choose(G_GNUC_UNUSED App *app, void *state, int key)
{
    SparseView *view = state;
    if (!view->track.session)
        return;
    if (key == 'o')
        view->ear = EAR_RIGHT - view->ear;
    else if (key == '[' || key == ']')
        view->subject = cycle(view->subject, result_of(view)->origin.subject_names->len, key);
    else if (key == 'm' || key == 'M')
        view->method = cycle(view->method, method_count(), key);
    else if (key == 'n' || key == 'N')
        view->count_index = cycle(view->count_index, result_of(view)->counts.length, key);
    else if (key == ' ' || key == 'v')
        view->page = cycle(view->page, PAGE_COUNT, key);
    else
        scroll_by_key(&view->scroll, key);
}

static const Action ACTIONS[] = {
    {{'v', ' '}, "page", "Show the next page", choose},
    {{'m', 'M'}, "method", "Pick the method of the map and the median plane", choose},
    {{'n', 'N'}, "count", "Pick their number of measurements, and the plan's", choose},
    {{'[', ']'}, NULL, "Pick their subject", choose},
    {{'o'}, NULL, "Show the other ear", choose},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Scroll the table", choose},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_SPARSE = {
    "Sparse",
    ACTIONS,
    1,
    FOR_SPARSE,
    .keeps_settings_open = true,
    .state_size = sizeof(SparseView),
    .start = start,
    .clear = clear,
    .update = update,
    .settings = settings,
    .accept = accept,
    .draw = draw,
    .hint = hint,
    .table = table,
    .plots = plots,
};
