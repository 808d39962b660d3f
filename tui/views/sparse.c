/* The Sparse view: study 2. It runs only while it is shown. */
#include "report/completion_plots.h"
#include "report/score_plots.h"
#include "report/score_tables.h"
#include "scores/sd.h"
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
    LiveStudy live;
    GError *refusal; /* why the study cannot start */
    bool was_shown;
    Run *run; /* the preview or the plan */
    size_t page, method, count_index, subject;
    Ear ear;
    Scroll scroll;
} SparseView;

static void start(App *app, void *state)
{
    *(SparseView *)state = (SparseView){
        .settings = app->settings,
        .live = {.study = &STUDY_FROM_MEASUREMENTS, .uses_store = app->study.uses_store},
        .method = choice_named(SETTING_METHODS.choice, "hybrid"),
        .count_index = 1};
}

static void clear(void *state)
{
    SparseView *view = state;
    live_study_clear(&view->live);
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
    if (view->live.session)
        return live_study_start(&view->live, app->engine, *changed, error);
    view->was_shown = false; /* so that the next update tries them */
    return true;
}

static const Result *result_of(const SparseView *view)
{
    return view->live.session->result;
}

static size_t chosen_count(const SparseView *view)
{
    return result_of(view)->counts.values[view->count_index];
}

static void request_detail(App *app, SparseView *view)
{
    view->count_index = MIN(view->count_index, result_of(view)->counts.length - 1);
    view->subject %= result_of(view)->subject_names->len;
    const Experiment *experiment = &view->live.session->experiment;
    Request requests[PREVIEW_REQUESTS] = {plan_request(experiment)};
    size_t count = view->page == PAGE_PLAN;
    if (view->page == PAGE_MAP || view->page == PAGE_MEDIAN) {
        preview_requests(experiment, method_named(SETTING_METHODS.choice(view->method)->name),
                         view->subject, chosen_count(view), requests);
        count = PREVIEW_REQUESTS;
    }
    keep_requested(app, &view->run, requests, count);
}

static void update(App *app, void *state, bool is_shown)
{
    SparseView *view = state;
    const Session *session = view->live.session;
    const bool is_wanted = is_shown && (!view->was_shown || app->order == ORDER_RESUME);
    view->was_shown = is_shown;
    if (is_wanted && (!session || run_state(session->run) != RUN_FINISHED)) {
        g_clear_error(&view->refusal);
        live_study_start(&view->live, app->engine, view->settings, &view->refusal);
    }
    if (!view->live.session)
        return;
    if (!is_shown || app->order == ORDER_CANCEL)
        run_cancel(view->live.session->run);
    app_follow(app, view->live.session);
    if (is_shown)
        request_detail(app, view);
    else
        g_clear_pointer(&view->run, run_free);
}

static GPtrArray *plots(G_GNUC_UNUSED App *app, void *state)
{
    const SparseView *view = state;
    if (!view->live.session || view->page == PAGE_PLAN)
        return NULL;
    if (view->page <= PAGE_CURVE)
        return plots_of(count_plot(result_of(view), quantity_named(KEY_SD)), NULL);
    if (!is_finished(view->run))
        return NULL;
    const Preview preview = preview_of(&view->live.session->experiment, view->run);
    return view->page == PAGE_MAP ? plots_of(preview_map_plot(&preview, view->ear), NULL)
                                  : preview_median_plots(&preview, view->ear);
}

static Table *page_table(const SparseView *view, bool is_narrow)
{
    if (!view->live.session)
        return NULL;
    const Report report = {
        .result = result_of(view), .previous = view->live.previous, .is_narrow = is_narrow};
    if (view->page != PAGE_PLAN)
        return count_table(&report, quantity_named(KEY_SD));
    const GArray *plan = run_value(view->run, 0);
    return plan ? directions_table(view->live.session->experiment.cohort, plan, chosen_count(view))
                : NULL;
}

static Table *table(G_GNUC_UNUSED App *app, void *state)
{
    return page_table(state, false);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    SparseView *view = state;
    const bool has_focus = app_slot(app)->focus != FOCUS_SETTINGS;
    if (!view->live.session) {
        progress_draw_notice(canvas, body, view->refusal->message);
        return;
    }
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    g_autoptr(Table) shown_table =
        view->page == PAGE_TABLE || view->page == PAGE_PLAN ? page_table(view, true) : NULL;
    if (view->page == PAGE_TABLE)
        folds_widget_draw(
            canvas,
            rect_cut_bottom(&body, folds_widget_demand(view->live.session, body.width).wanted),
            view->live.session);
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
    if (!view->live.session)
        return NULL;
    if (view->page <= PAGE_CURVE)
        return g_strdup(
            "Each subject is left out in turn, and only its unmeasured directions count.");
    if (view->page == PAGE_PLAN)
        return g_strdup_printf(
            "Where to take %zu measurements; n changes that. Export it as a layout.",
            chosen_count(view));
    return g_strdup_printf("%s by %s from %zu measurements. [ ] picks the subject and o the ear.",
                           (const char *)result_of(view)->subject_names->pdata[view->subject],
                           SETTING_METHODS.choice(view->method)->name, chosen_count(view));
}

static void choose(G_GNUC_UNUSED App *app, void *state, int key)
{
    SparseView *view = state;
    if (!view->live.session)
        return;
    if (key == 'o')
        view->ear = EAR_RIGHT - view->ear;
    else if (key == '[' || key == ']')
        view->subject = cycle(view->subject, result_of(view)->subject_names->len, key);
    else if (key == 'm' || key == 'M')
        view->method = cycle(view->method, choice_count(SETTING_METHODS.choice), key);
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
    .study = &STUDY_FROM_MEASUREMENTS,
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
