/* The Study view: the tables of study 1, filling in as the folds finish. */
#include "experiment/budget.h"
#include "report/budget_plot.h"
#include "report/budget_table.h"
#include "report/fit_tables.h"
#include "report/overview_table.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "tui/app.h"
#include "tui/study_view.h"
#include "tui/widgets/sweep_prompt.h"

static const char INTRODUCTION[] = "earmap predicts head-related transfer functions (HRTFs), how "
                                   "one's head and ears filter sound, here from "
                                   "body measurements. New to it? Press ?, or 6 for Learn.";

static Table *summary_table(App *app, const StudyView *view, const Report *report)
{
    Table *table = view->variant ? scores_table(report) : overview_table(report, app_quantity(app));
    if (report->is_narrow && !report->previous &&
        score_is_run(score_named("localization"), report->result->settings))
        table_note(table, "Quadrant: front-back or up-down errors, by a model.");
    return table;
}

static GPtrArray *summary_plots(App *app, const StudyView *view)
{
    return plots_of(method_plot(study_view_result(view), app_quantity(app)), NULL);
}

static const StudyPage PAGE_SCORES = {.name = "Scores",
                                      .about = "Each row is a condition. \"vs mean\" is its error "
                                               "minus that of the mean, so below zero is a gain, "
                                               "with the p-value of a paired test. Quadrant errors "
                                               "and contrast come from a model of hearing, with "
                                               "own ears and other's ears as yardsticks.",
                                      .picks = PICKS_SCORE | PICKS_PAPER,
                                      .variant_count = 2,
                                      .is_summary = true,
                                      .keeps_settings = true,
                                      .table = summary_table,
                                      .plots = summary_plots};

static Table *tests_table(App *app, G_GNUC_UNUSED const StudyView *view, const Report *report)
{
    return verdict_table(report, app_quantity(app));
}

static const StudyPage PAGE_TESTS = {.name = "Tests",
                                     .about = "Each row is a paired test: the first condition's "
                                              "error minus the second's, with its interval.",
                                     .picks = PICKS_SCORE,
                                     .keeps_settings = true,
                                     .table = tests_table,
                                     .has_no_change = true};

/* The chosen one if it has an embedding, or else the first that has; NULL if none has. */
static const Method *embedded_method(const StudyView *view)
{
    g_autoptr(GPtrArray) methods = embedded_methods(study_view_result(view));
    if (g_ptr_array_find(methods, view->method, NULL))
        return view->method;
    return methods->len > 0 ? methods->pdata[0] : NULL;
}

static Table *correlations(G_GNUC_UNUSED App *app, const StudyView *view, const Report *report)
{
    return embedded_method(view) ? correlation_table(report, embedded_method(view)) : NULL;
}

static Table *fits(G_GNUC_UNUSED App *app, const StudyView *view, const Report *report)
{
    return embedded_method(view) ? model_table(report) : NULL;
}

static GPtrArray *residual_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    return embedded_method(view) ? plots_of(residual_plot(study_view_result(view)), NULL) : NULL;
}

static const StudyPage PAGE_EMBEDDING = {
    .name = "Embedding",
    .about = "What each component of the embedding means: its correlation with elevation and with "
             "azimuth, over "
             "the training subjects. Below are the graph's edges and connected components, the "
             "residual variance, "
             "and how well the regressor does on the validation subjects.",
    .picks = PICKS_METHOD | PICKS_PAPER,
    .keeps_settings = true,
    .table = correlations,
    .second = fits,
    .plots = residual_plots,
    .lack = "No chosen condition has an embedding."};

static Table *budget(G_GNUC_UNUSED App *app, G_GNUC_UNUSED const StudyView *view,
                     const Report *report)
{
    return budget_table(report);
}

static GPtrArray *budget_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    Plot *plot = budget_plot(study_view_result(view));
    return plot ? plots_of(plot, NULL) : NULL;
}

static void switch_budget_on(App *app, G_GNUC_UNUSED StudyView *view)
{
    app_try_settings(app, settings_with(app->settings, &SETTING_BUDGET, "on"));
}

static const StudyPage PAGE_BUDGET = {
    .name = "Budget",
    .about = "The error budget shows where each condition's error comes from. Representation, own "
             "place and direction only "
             "are yardsticks and not methods: the first two look at the test subject's HRTFs.",
    .table = budget,
    .plots = budget_plots,
    .open = switch_budget_on,
    .has_no_change = true,
    .lack = "The error budget takes about as long as the study itself, so it is computed only when "
            "asked for. "
            "Enter computes it, for the conditions that have an embedding."};

static void start(App *app, void *state)
{
    static const StudyPage *const pages[] = {&PAGE_SCORES,    &PAGE_BANDS,  &PAGE_TESTS,
                                             &PAGE_EMBEDDING, &PAGE_BUDGET, NULL};
    *(StudyView *)state =
        (StudyView){.pages = pages, .live = &app->study, .introduction = INTRODUCTION};
}

static const Action ACTIONS[] = {
    {OPENING_KEYS},
    {MOVING_KEYS},
    {SCORE_KEYS},
    {{'v', 'V'}, "variant", "Show all scores at once; on Bands, each ear", study_view_choose},
    {{'%'}, "paper", "Show or hide the paper's figures beside ours", study_view_choose},
    {SWEEP_KEYS},
    {METHOD_KEYS},
    {INTERVAL_KEYS},
    {PREDICTIONS_KEYS},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_STUDY = {
    .name = "Study",
    .about = "Study 1 asks how well HRTFs can be predicted from body measurements. Each condition "
             "learns from the "
             "training subjects, and is scored on the test subjects by spectral distortion (SD). "
             "Change a setting, "
             "and the tables follow.",
    .actions = ACTIONS,
    .study = &STUDY_ANTHROPOMETRIC,
    .keeps_settings = study_view_keeps_settings,
    .needs_study = true,
    .state_size = sizeof(StudyView),
    .start = start,
    .clear = study_view_clear,
    .update = study_view_update,
    .draw = study_view_draw,
    STUDY_VIEW_FUNCTIONS,
    STUDY_VIEW_PAGES,
};
