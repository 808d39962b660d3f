/* The Sparse view: study 2. It runs only while it is shown. */
#include "report/completion_plots.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/drill.h"
#include "tui/widgets/sweep_prompt.h"

typedef struct SparseView {
    StudyView shared;
    Settings settings;
    LiveStudy live;
} SparseView;

/* Those after a method's first, such as its intervals, are indented. */
static bool is_further_row(const Table *table, unsigned row)
{
    return row < table->rows->len && *table_cell(table, row, 0)->text == ' ';
}

/* A method that is not run gets an empty row, so that each row stands beside its box. */
static void line_up_with_boxes(Table *table, const Result *result, TableBeside *beside)
{
    const Setting *boxes = result->study->methods;
    g_autoptr(GPtrArray) methods = study_methods(result->study, result->settings);
    unsigned row = 1;
    for (size_t i = 0; boxes->choice(i) && i < MOST_BOXES_BESIDE && row <= table->rows->len; i++) {
        if (!g_ptr_array_find(methods, method_named(boxes->choice(i)->name), NULL)) {
            table_row(table, TONE_FAINT, "%s", boxes->choice(i)->name);
            g_ptr_array_insert(table->rows, (int)row,
                               g_ptr_array_steal_index(table->rows, table->rows->len - 1));
        }
        beside->box_count = i + 1;
        beside->further_rows[i] = 0;
        while (is_further_row(table, ++row))
            beside->further_rows[i]++;
    }
}

/* The cursor goes along with that on the boxes, so that the two scroll as one. */
static Table *summary_table(App *app, G_GNUC_UNUSED const StudyView *view, const Report *report)
{
    Table *table = count_table(report, app_quantity(app));
    ViewSlot *slot = app_slot(app);
    SettingsPane *pane = &slot->settings_pane;
    if (!report->is_narrow)
        return table;
    line_up_with_boxes(table, report->result, &pane->beside);
    if (slot->focus == FOCUS_SETTINGS && pane->setting == report->result->study->methods) {
        int *row = &((StudyView *)slot->state)->scrolls[0].wanted_row;
        *row = 1;
        for (size_t i = 0; i < pane->row; i++)
            *row += 1 + pane->beside.further_rows[i];
    }
    return table;
}

static GPtrArray *curve_plots(App *app, const StudyView *view)
{
    return quantity_plots(study_view_result(view), app_quantity(app));
}

static const StudyPage PAGE_TABLE = {
    .name = "Table",
    .about = "Each row is a method, and each column a number of measured directions. Spectral "
             "distortion counts only the directions that were not measured.",
    .picks = PICKS_SCORE,
    .is_summary = true,
    .keeps_settings = true,
    .table = summary_table,
    .note = "Each subject is held out in turn. Lower is better."};

static const StudyPage PAGE_CURVE = {
    .name = "Curve",
    .about = "How each method's error falls as more directions are measured.",
    .picks = PICKS_SCORE,
    .plots = curve_plots};

static Table *tests_table(App *app, const StudyView *view, const Report *report)
{
    if (view->variant == 0)
        return tests_by_count_table(report, app_quantity(app));
    Table *table = verdict_table(report, app_quantity(app));
    g_autofree char *title = table->title;
    table->title = g_strdup_printf("%s, from %zu directions", title, report->count);
    return table;
}

static const StudyPage PAGE_TESTS = {
    .name = "Tests",
    .about = "Paired tests of each method against the mean. The variant has every pair of methods, "
             "at one number of measured directions.",
    .picks = PICKS_COUNT | PICKS_SCORE,
    .variant_count = 2,
    .table = tests_table,
    .has_no_change = true};

static void add_preview(const StudyView *view, G_GNUC_UNUSED size_t fold, GArray *requests)
{
    g_array_set_size(requests, PREVIEW_REQUESTS);
    preview_requests(study_view_experiment(view), view->method, study_view_tested(view),
                     study_view_count(view), (void *)requests->data);
}

static GPtrArray *median_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const Preview preview = preview_of(study_view_experiment(view), view->run);
    return preview_median_plots(&preview, view->ear);
}

static const StudyPage PAGE_MEDIAN = {
    .name = "Median",
    .about = "One test subject's spectra in the median plane, measured and predicted. A notch "
             "shows as a dark track.",
    .picks = PICKS_METHOD | PICKS_SUBJECT | PICKS_EAR | PICKS_COUNT,
    .add_requests = add_preview,
    .plots = median_plots};

static void add_plan(const StudyView *view, G_GNUC_UNUSED size_t fold, GArray *requests)
{
    requests_add(requests, plan_request(study_view_experiment(view)));
}

static Table *plan_table(G_GNUC_UNUSED App *app, const StudyView *view, const Report *report)
{
    return directions_table(study_view_experiment(view)->cohort, run_value(view->run, 0),
                            report->count);
}

static const StudyPage PAGE_PLAN = {.name = "Plan",
                                    .about =
                                        "Where to measure a new listener, the most useful "
                                        "direction first. Export it as CSV to use it as a layout.",
                                    .picks = PICKS_COUNT,
                                    .add_requests = add_plan,
                                    .table = plan_table};

static void start(App *app, void *state)
{
    static const StudyPage *const pages[] = {&PAGE_TABLE, &PAGE_CURVE,     &PAGE_TESTS,
                                             &PAGE_BANDS, &PAGE_ERROR_MAP, &PAGE_MEDIAN,
                                             &PAGE_HEARD, &PAGE_PLAN,      NULL};
    SparseView *view = state;
    *view = (SparseView){.shared = {.pages = pages,
                                    .live = &view->live,
                                    .method = method_named("hybrid"),
                                    .count_index = 1},
                         .settings = app->given,
                         .live = {.study = &STUDY_SPARSE, .uses_store = app->study.uses_store}};
}

static void clear(void *state)
{
    SparseView *view = state;
    study_view_clear(view);
    live_study_clear(&view->live);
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
    view->live.is_started = false; /* so that the next update tries them */
    return true;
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
    live_study_stop(&view->live);
}

static void update(App *app, void *state, bool is_shown)
{
    SparseView *view = state;
    follow_databases(app, view);
    live_study_follow(&view->live, app, view->settings, is_shown);
    study_view_update(app, view, is_shown);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    study_view_draw(app, state, canvas, body);
    app_slot(app)->settings_pane.beside.scroll = ((const StudyView *)state)->scrolls[0].row;
}

static const Action ACTIONS[] = {
    {{PRESS_ENTER}, "open", "Open the figure by subject, or the map's direction", study_view_open},
    {MOVING_KEYS},
    {SCORE_KEYS},
    {METHOD_KEYS},
    {{'n', 'N'},
     "count",
     "Pick the number of measured directions, on pages that show one",
     study_view_choose},
    {SUBJECT_KEYS},
    {EAR_KEYS},
    AUDITION_ACTIONS(study_view_play),
    {{'v', 'V'}, "variant", "On Tests, show every pair; on Bands, each ear", study_view_choose},
    {INTERVAL_KEYS},
    {SWEEP_KEYS},
    {PREDICTIONS_KEYS},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_SPARSE = {
    .name = "Sparse",
    .about = "Study 2 asks how well a whole HRTF can be predicted from a few measured directions. "
             "Each subject is held "
             "out in turn, and the methods learn from the others.",
    .actions = ACTIONS,
    .study = &STUDY_SPARSE,
    .keeps_settings = study_view_keeps_settings,
    .state_size = sizeof(SparseView),
    .start = start,
    .clear = clear,
    .update = update,
    .settings = settings,
    .accept = accept,
    .draw = draw,
    STUDY_VIEW_FUNCTIONS,
    STUDY_VIEW_PAGES,
};
