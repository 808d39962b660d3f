/* The Sparse view: study 2. It runs only while it is shown. */
#include "report/completion_plots.h"
#include "report/hearing_plots.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "scores/sd.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/request.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"
#include "tui/widgets/sweep_prompt.h"

typedef enum {
    PAGE_TABLE,
    PAGE_CURVE,
    PAGE_TESTS,
    PAGE_BANDS,
    PAGE_MAP,
    PAGE_MEDIAN,
    PAGE_HEARD,
    PAGE_PLAN,
    PAGE_COUNT
} Page;
static const char *const PAGE_NAMES[] = {"Table",  "Curve", "Tests", "Bands", "Map",
                                         "Median", "Heard", "Plan",  NULL};

enum { PANE_FIRST = 1, PANE_SECOND };
enum { PLOT_HEIGHT = 14, LEAST_TABLE_ROWS = 4 };

typedef struct SparseView {
    Settings settings;
    LiveStudy live;
    GError *refusal; /* why the study cannot start */
    bool was_shown;
    Run *run; /* the preview or the plan */
    size_t page, method, count_index, subject;
    Ear ear;
    Scroll scrolls[2];
} SparseView;

static void start(App *app, void *state)
{
    *(SparseView *)state = (SparseView){
        .settings = app->given,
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

static const Method *chosen_method(const SparseView *view)
{
    return method_named(SETTING_METHODS.choice(view->method)->name);
}

static void request_detail(App *app, SparseView *view)
{
    view->count_index = MIN(view->count_index, result_of(view)->counts.length - 1);
    view->subject %= result_of(view)->subject_names->len;
    const Experiment *experiment = &view->live.session->experiment;
    Request requests[PREVIEW_REQUESTS] = {plan_request(experiment)};
    size_t count = view->page == PAGE_PLAN;
    if (view->page == PAGE_MAP || view->page == PAGE_MEDIAN) {
        preview_requests(experiment, chosen_method(view), view->subject, chosen_count(view),
                         requests);
        count = PREVIEW_REQUESTS;
    } else if (view->page == PAGE_HEARD) {
        requests[count++] =
            hearing_request(experiment, chosen_method(view), view->subject, chosen_count(view));
    }
    keep_requested(app, &view->run, requests, count);
}

/* The databases are those of the whole explorer. */
static void follow_databases(const App *app, SparseView *view)
{
    const Settings moved = with_databases_of(view->settings, app->settings);
    if (settings_equal(moved, view->settings))
        return;
    view->settings = moved;
    if (settings_count(moved, &SETTING_SUBJECTS) > app->dataset->subjects->len)
        view->settings = settings_with(moved, &SETTING_SUBJECTS, "all");
    g_clear_pointer(&view->run, run_free);
    live_study_stop(&view->live);
    view->was_shown = false;
}

static void update(App *app, void *state, bool is_shown)
{
    SparseView *view = state;
    follow_databases(app, view);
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

static GPtrArray *plots(App *app, void *state)
{
    const SparseView *view = state;
    if (!view->live.session || view->page == PAGE_PLAN)
        return NULL;
    const Experiment *experiment = &view->live.session->experiment;
    if (view->page <= PAGE_TESTS)
        return quantity_plots(result_of(view), app_quantity(app));
    if (view->page == PAGE_BANDS)
        return plots_of(band_plot_at(result_of(view), chosen_count(view)), NULL);
    if (!is_finished(view->run))
        return NULL;
    if (view->page == PAGE_HEARD)
        return hearing_plots(experiment, view->run,
                             experiment->cohort->first_tested + view->subject);
    const Preview preview = preview_of(experiment, view->run);
    return view->page == PAGE_MAP ? plots_of(preview_map_plot(&preview, view->ear), NULL)
                                  : preview_median_plots(&preview, view->ear);
}

static Report report_for(const SparseView *view, bool is_narrow)
{
    return (Report){.result = result_of(view),
                    .previous = view->live.previous,
                    .count = view->page == PAGE_BANDS ? chosen_count(view) : 0,
                    .shows_margins = !is_narrow,
                    .is_narrow = is_narrow};
}

/* NULL if the page has none. */
static Table *page_table(App *app, const SparseView *view, bool is_narrow)
{
    if (!view->live.session)
        return NULL;
    const Report report = report_for(view, is_narrow);
    if (view->page == PAGE_TABLE)
        return count_table(&report, app_quantity(app));
    if (view->page == PAGE_TESTS)
        return tests_by_count_table(&report, app_quantity(app));
    if (view->page == PAGE_BANDS)
        return band_table(&report, quantity_named(KEY_SD));
    const GArray *plan = view->page == PAGE_PLAN ? run_value(view->run, 0) : NULL;
    return plan ? directions_table(view->live.session->experiment.cohort, plan, chosen_count(view))
                : NULL;
}

/* Every pair's test at the chosen count, on the page of tests; otherwise NULL. */
static Table *pairs_table(App *app, const SparseView *view, bool is_narrow)
{
    if (!view->live.session || view->page != PAGE_TESTS)
        return NULL;
    Report report = report_for(view, is_narrow);
    report.count = chosen_count(view);
    Table *table = verdict_table(&report, app_quantity(app));
    g_autofree char *title = table->title;
    table->title = g_strdup_printf("%s, from %zu measurements", title, report.count);
    return table;
}

static Table *table(App *app, void *state)
{
    Table *second = app_slot(app)->focus == PANE_SECOND ? pairs_table(app, state, false) : NULL;
    return second ? second : page_table(app, state, false);
}

/* False if the page has none. */
static bool draw_tables(App *app, SparseView *view, const Canvas *canvas, Rect *body)
{
    g_autoptr(Table) first = page_table(app, view, true), second = pairs_table(app, view, true);
    if (!first)
        return false;
    const size_t focus = app_slot(app)->focus;
    const bool is_on_second = second && focus == PANE_SECOND;
    const Demand demands[] = {
        {LEAST_TABLE_ROWS, table_widget_height(first, body->width)},
        {second ? LEAST_TABLE_ROWS : 0, second ? table_widget_height(second, body->width) : 0}};
    Rect rects[G_N_ELEMENTS(demands)];
    layout_stack(body, demands, G_N_ELEMENTS(demands), is_on_second, rects);
    table_widget_draw(canvas, rects[0], first, &view->scrolls[0],
                      focus != FOCUS_SETTINGS && !is_on_second);
    if (second)
        table_widget_draw(canvas, rects[1], second, &view->scrolls[1], is_on_second);
    return true;
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    SparseView *view = state;
    const Session *session = view->live.session;
    if (!session) {
        progress_draw_notice(canvas, body, view->refusal->message);
        return;
    }
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    if (view->page == PAGE_TABLE || (view->page <= PAGE_BANDS && !result_is_whole(session->result)))
        folds_widget_draw(canvas,
                          rect_cut_bottom(&body, folds_widget_demand(session, body.width).wanted),
                          session);
    const bool has_table = draw_tables(app, view, canvas, &body);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown && (!has_table || body.height >= PLOT_HEIGHT))
        plot_widget_draw_all(canvas, body, shown,
                             app_slot(app)->focus != FOCUS_SETTINGS && !has_table);
    else if (!has_table)
        progress_draw_waiting(canvas, body, view->run);
}

static char *hint(App *app, void *state)
{
    const SparseView *view = state;
    if (!view->live.session)
        return NULL;
    if (view->page == PAGE_TESTS || view->page == PAGE_BANDS)
        return g_strdup_printf("%s from %zu measurements; n changes that.",
                               view->page == PAGE_TESTS ? "The pairs below are" : "The bands are",
                               chosen_count(view));
    if (view->page <= PAGE_CURVE)
        return g_strdup(
            score_of(app_quantity(app))->needs_whole_set
                ? "Each subject is held out, and all its directions count."
                : "Each subject is held out, and only its unmeasured directions count.");
    if (view->page == PAGE_PLAN)
        return g_strdup_printf(
            "Where to take %zu measurements; n changes that. Export it as a layout.",
            chosen_count(view));
    return g_strdup_printf("%s by %s from %zu measurements. [ ] picks the subject%s.",
                           (const char *)result_of(view)->subject_names->pdata[view->subject],
                           chosen_method(view)->choice.name, chosen_count(view),
                           view->page == PAGE_HEARD ? "" : " and o the ear");
}

static void choose(App *app, void *state, int key)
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
    else
        scroll_by_key(&view->scrolls[app_slot(app)->focus == PANE_SECOND], key);
}

static size_t panes_now(const void *state)
{
    return ((const SparseView *)state)->page == PAGE_TESTS ? PANE_SECOND : PANE_FIRST;
}

static bool needs_width(const void *state)
{
    return ((const SparseView *)state)->page != PAGE_TABLE;
}

static void turn_page(App *app, void *state, int key)
{
    SparseView *view = state;
    view->page = cycle(view->page, PAGE_COUNT, key);
    view->scrolls[0] = (Scroll){0};
    app_slot(app)->focus = PANE_FIRST;
}

static const Action ACTIONS[] = {
    {{'v', ' ', 'V'}, "page", "Show the next page, or with V the one before", turn_page},
    {SCORE_KEYS},
    {{'m', 'M'},
     "method",
     "Pick the method of the map, the median plane and what is heard",
     choose},
    {{'n', 'N'}, "count", "Pick the number of measurements, on pages that show one", choose},
    {{'[', ']'}, NULL, "Pick the subject", choose},
    {{'o'}, NULL, "Show the other ear", choose},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Scroll the table", choose},
    {SWEEP_KEYS},
    {PREDICTIONS_KEYS},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_SPARSE = {
    .name = "Sparse",
    .actions = ACTIONS,
    .pane_count = PANE_SECOND,
    .study = &STUDY_FROM_MEASUREMENTS,
    .keeps_settings_open = true,
    .state_size = sizeof(SparseView),
    .start = start,
    .clear = clear,
    .update = update,
    .settings = settings,
    .accept = accept,
    .panes_now = panes_now,
    .needs_width = needs_width,
    .draw = draw,
    .hint = hint,
    .table = table,
    .plots = plots,
};
