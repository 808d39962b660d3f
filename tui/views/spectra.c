/* The Spectra view: a test subject's predictions, and where the errors of study 1 lie. */
#include "methods/anthropometric/regression.h"
#include "report/captions.h"
#include "report/hearing_plots.h"
#include "report/score_plots.h"
#include "report/spectrum_plots.h"
#include "report/test_tables.h"
#include "tui/app.h"
#include "tui/request.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

/* The first three are the ways of showing spectra, and the four from the bands on are the plots of
 * the study. */
enum {
    PAGE_HEARD = SPECTRA_BY_ELEVATION + 1,
    PAGE_BANDS,
    PAGE_SUBJECTS = PAGE_BANDS + PLOTS_BY_SUBJECT,
    PAGE_NETWORK,
    PAGE_COUNT
};
enum { PANE_PLOTS = 1, PANE_TESTS };
enum { PLOT_HEIGHT = 18 };
static const char *const PAGE_NAMES[] = {"Spectrum", "Parts",     "Notches",  "Heard",   "Bands",
                                         "Azimuth",  "Elevation", "Subjects", "Network", NULL};

typedef struct SpectraView {
    Run *folds, *run; /* the second starts once the first has told which fold the subject is in */
    size_t page, subject, condition, direction;
    size_t grid_size;       /* of the grid that the direction is on */
    const char *conditions; /* that were switched on when it last looked */
    Ear ear;
    Scroll scroll;
} SpectraView;

static void clear(void *state)
{
    SpectraView *view = state;
    g_clear_pointer(&view->folds, run_free);
    g_clear_pointer(&view->run, run_free);
}

static const Method *condition_at(size_t index)
{
    return method_named(SETTING_CONDITIONS.choice(index)->name);
}

/* It starts on a condition that the study has, and follows when those change. */
static void follow_conditions(const App *app, SpectraView *view)
{
    const char *conditions = settings_text(app->settings, &SETTING_CONDITIONS);
    if (g_strcmp0(conditions, view->conditions) == 0)
        return;
    view->conditions = conditions;
    g_autoptr(GPtrArray) methods = study_methods(app->study.study, app->settings);
    const Method *first = methods->pdata[0];
    if (first != &METHOD_MEAN && !g_ptr_array_find(methods, condition_at(view->condition), NULL))
        view->condition = choice_named(SETTING_CONDITIONS.choice, first->choice.name);
}

static void update(App *app, void *state, bool is_shown)
{
    SpectraView *view = state;
    if (!is_shown || !app->study.session) {
        clear(view);
        return;
    }
    const Experiment *experiment = app_experiment(app);
    follow_conditions(app, view);
    keep_requested(app, &view->folds,
                   &(Request){.stage = &STAGE_FOLDS, .settings = experiment->staged}, 1);
    const uint32_t *folds = run_value(view->folds, 0);
    view->subject %= experiment->cohort->tested_count;
    if (view->grid_size != grid_size(&experiment->cohort->grid))
        view->direction = grid_ahead(&experiment->cohort->grid);
    view->grid_size = grid_size(&experiment->cohort->grid);
    const bool is_network = view->page == PAGE_NETWORK;
    if (is_network && !condition_at(view->condition)->embedder)
        view->condition = 0;
    Request requests[TEST_SUBJECT_REQUESTS];
    size_t count = 0;
    if (folds && is_network) {
        requests[count++] =
            (Request){.stage = &STAGE_REGRESSION,
                      .settings = experiment_case(experiment, condition_at(view->condition),
                                                  (int)folds[view->subject])};
    } else if (folds && view->page == PAGE_HEARD) {
        requests[count++] =
            hearing_request(experiment, condition_at(view->condition), folds[view->subject], 0);
    } else if (folds && view->page < PAGE_HEARD) {
        test_subject_requests(experiment, condition_at(view->condition), folds[view->subject],
                              requests);
        count = TEST_SUBJECT_REQUESTS;
    }
    keep_requested(app, &view->run, requests, count);
}

/* NULL if none of the run's networks is in training. */
static Plot *live_network_plot(const Run *run)
{
    for (size_t job = 0; job < run_length(run); job++) {
        const Activity activity = run_activity(run, job);
        g_autofree char *name =
            activity.steps ? fold_caption(run_request(run, job)->settings) : NULL;
        if (name)
            return training_plot(name, activity.training_error, activity.validation_error,
                                 activity.steps);
    }
    return NULL;
}

static GPtrArray *network_plots(const App *app, const SpectraView *view)
{
    const Regression *regression = run_value(view->run, 0);
    g_autofree char *name = fold_caption(run_request(view->run, 0)->settings);
    Plot *chosen = regression
                       ? training_plot(name, regression->log.training_error,
                                       regression->log.validation_error, regression->log.steps)
                       : live_network_plot(view->run);
    if (!chosen || run_state(app->study.session->run) != RUN_BUSY)
        return chosen ? plots_of(chosen, NULL) : NULL;
    Plot *live = live_network_plot(app->study.session->run);
    return plots_of(chosen, live ? live : training_plot("between networks", NULL, NULL, 0));
}

static GPtrArray *plots(App *app, void *state)
{
    const SpectraView *view = state;
    const size_t subject = app_experiment(app)->cohort->first_tested + view->subject;
    if (view->page == PAGE_HEARD && is_finished(view->run))
        return hearing_plots(app_experiment(app), view->run, subject);
    if (view->page == PAGE_SUBJECTS)
        return plots_of(subject_plot(app_study(app), app_quantity(app), 0), NULL);
    if (view->page < PAGE_HEARD && is_finished(view->run))
        return test_subject_plots(view->run, subject, view->ear, view->direction,
                                  (SpectraDisplay)view->page);
    if (view->page < PAGE_BANDS || (view->page == PAGE_NETWORK && !view->run))
        return NULL;
    return view->page == PAGE_NETWORK ? network_plots(app, view)
                                      : STUDY_PLOTS[view->page - PAGE_BANDS].make(app_study(app));
}

/* The pages of errors by band and by direction have their tests under them. */
static size_t panes_now(const void *state)
{
    const size_t page = ((const SpectraView *)state)->page;
    return page >= PAGE_BANDS && page < PAGE_SUBJECTS ? PANE_TESTS : PANE_PLOTS;
}

static Table *tests_table(const App *app, const SpectraView *view)
{
    return panes_now(view) == PANE_TESTS ? p_value_table(&(Report){.result = app_study(app)})
                                         : NULL;
}

static Table *table(App *app, void *state)
{
    return app_slot(app)->focus == PANE_TESTS ? tests_table(app, state) : NULL;
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    SpectraView *view = state;
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    g_autoptr(Table) tests = tests_table(app, view);
    const bool is_on_tests = tests && app_slot(app)->focus == PANE_TESTS;
    if (tests) {
        const int wanted = table_widget_height(tests, body.width);
        /* A small window shows the plot or the tests, whichever has the focus. */
        if (wanted + PLOT_HEIGHT <= body.height) {
            table_widget_draw(canvas, rect_cut_bottom(&body, wanted), tests, &view->scroll,
                              is_on_tests);
        } else if (is_on_tests) {
            table_widget_draw(canvas, body, tests, &view->scroll, true);
            return;
        }
    }
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown)
        plot_widget_draw_all(canvas, body, shown,
                             app_slot(app)->focus != FOCUS_SETTINGS && !is_on_tests);
    else
        progress_draw_waiting(canvas, body, view->run ? view->run : view->folds);
}

static char *hint(App *app, void *state)
{
    const SpectraView *view = state;
    if (view->page == PAGE_NETWORK)
        return g_strdup(
            "Training stops ten steps after the best validation error, and keeps that step.");
    if (view->page >= PAGE_BANDS && run_state(app->study.session->run) != RUN_FINISHED)
        return g_strdup("Partial: only the folds that have finished.");
    if (view->page >= PAGE_BANDS)
        return g_strdup(view->page == PAGE_SUBJECTS
                            ? "Each test subject, held out. y changes the score."
                            : "Over all test subjects. Tab goes to the tests by band and by ear.");
    if (view->page == PAGE_HEARD)
        return g_strdup("The diagonal is heard right. Marks across it are front-back confusions.");
    return g_strdup_printf("%s, held out, %s ear. Arrows move it; left is positive.",
                           (const char *)app_study(app)->subject_names->pdata[view->subject],
                           EAR_NAMES[view->ear]);
}

static void move(App *app, void *state, int key)
{
    SpectraView *view = state;
    if (view->page >= PAGE_BANDS)
        scroll_by_key(&view->scroll, key);
    else
        view->direction =
            direction_by_key(&app_experiment(app)->cohort->grid, view->direction, key);
}

/* The slow ones are passed over unless they are switched on. */
static size_t next_condition(const App *app, size_t index, int key)
{
    do
        index = cycle(index, choice_count(SETTING_CONDITIONS.choice), key);
    while (condition_at(index)->is_left_out_of_all &&
           !settings_include(app->settings, &SETTING_CONDITIONS, condition_at(index)->choice.name));
    return index;
}

static void choose(App *app, void *state, int key)
{
    SpectraView *view = state;
    if (key == 'o')
        view->ear = EAR_RIGHT - view->ear;
    else if (key == '[' || key == ']')
        view->subject = cycle(view->subject, app_study(app)->subject_names->len, key);
    else if (key == 'c' || key == 'C')
        view->condition = next_condition(app, view->condition, key);
    else
        view->page = cycle(view->page, PAGE_COUNT, key);
}

static const Action ACTIONS[] = {
    {{' '}, "page", "Show the next page", choose},
    {{PRESS_PAGE_UP, PRESS_PAGE_DOWN}, NULL, "Show the page before, or the next", choose},
    {{'[', ']'}, "subject", "Pick the test subject", choose},
    {{'c', 'C'}, "condition", "Pick the condition", choose},
    {{'o'}, "ear", "Show the other ear", choose},
    {{'y', 'Y'}, NULL, "Plot the subjects by the next score, or the one before", choose_score},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT},
     NULL,
     "Move the direction, or scroll the tests",
     move},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_SPECTRA = {
    .name = "Spectra",
    .actions = ACTIONS,
    .pane_count = PANE_TESTS,
    .study = &STUDY_FROM_MEASURES,
    .needs_study = true,
    .state_size = sizeof(SpectraView),
    .clear = clear,
    .update = update,
    .panes_now = panes_now,
    .draw = draw,
    .hint = hint,
    .table = table,
    .plots = plots,
};
