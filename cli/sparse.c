#include "cli/study_command.h"
#include "experiment/layout.h"
#include "report/completion_plots.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "scores/sd.h"

static const Option OPTION_PLAN = {
    "plan", "N", .help = "Only say where to take N measurements; as CSV it is a layout"};

static bool print_plan(const Workspace *workspace, Settings settings, size_t count, GError **error)
{
    const Dataset *dataset = workspace->dataset;
    Experiment experiment;
    if (!experiment_choose_subjects(&experiment, workspace->engine, &STUDY_FROM_MEASUREMENTS,
                                    settings, error))
        return false;
    g_autoptr(GArray) candidates = layout_candidates(experiment.cohort, settings);
    if (count > candidates->len)
        return fail(error, ERROR_USAGE, "--plan cannot be %zu; %s has only %u directions%s", count,
                    dataset->name, candidates->len,
                    settings_switch(settings, &SETTING_EAR_LEVEL) ? " at ear level" : "");
    const Request request = plan_request(&experiment);
    g_autoptr(Run) run = workspace_run(workspace, &request, 1, error);
    if (!run)
        return false;
    Table *table = directions_table(experiment.cohort, run_value(run, 0), count);
    table_append_column(table, "data", dataset->name);
    print_table(workspace->invocation->format, table);
    return true;
}

/* Of the first subject, at the highest count. */
static bool write_preview(const Workspace *workspace, const Experiment *experiment,
                          const Method *method, GError **error)
{
    Request requests[PREVIEW_REQUESTS];
    preview_requests(experiment, method, 0, counts_most(&experiment->counts), requests);
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    if (!run)
        return false;
    const Preview preview = preview_of(experiment, run);
    g_autofree char *map = g_strconcat(preview.method, "-map", NULL),
                    *median = g_strconcat(preview.method, "-median", NULL);
    return workspace_write_figure(workspace, map,
                                  plots_of(preview_map_plot(&preview, EAR_LEFT), NULL), error) &&
           workspace_write_figure(workspace, median, preview_median_plots(&preview, EAR_LEFT),
                                  error);
}

static bool write_figures(const Workspace *workspace, const Session *session, GError **error)
{
    if (!workspace_write_figure(workspace, "curve",
                                plots_of(count_plot(session->result, quantity_named(KEY_SD)), NULL),
                                error))
        return false;
    g_autoptr(GPtrArray) methods = study_methods(session->result->study, session->result->settings);
    for (size_t i = 0; i < methods->len; i++) {
        if (!write_preview(workspace, &session->experiment, methods->pdata[i], error))
            return false;
    }
    return true;
}

/* Bands are shown for a few measurements; JSON and CSV have them for every count. */
static void print_tables(const Invocation *invocation, const Result *result)
{
    const Format format = invocation->format;
    g_autofree char *detail =
        g_strdup_printf("%s, %s layout", result_is_leaked(result) ? "LEAKED" : "leaving one out",
                        settings_text(result->settings, &SETTING_LAYOUT));
    print_heading(format, result->dataset_name, result->is_simulated, result->subject_names->len,
                  detail);
    const Report report = {.result = result,
                           .count = result->counts.values[MIN(result->counts.length - 1, 1)]};
    g_autoptr(GPtrArray) quantities = result_quantities(result),
                         methods = result_methods(result, NULL);
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *quantity = quantities->pdata[i];
        print_table(format, count_table(&report, quantity));
        if (quantity->overall)
            print_table(format, band_table(&report, quantity));
        if (quantity->is_error && methods->len > 1)
            print_table(format, tests_by_count_table(&report, quantity));
    }
}

static bool run_sparse(const Invocation *invocation, GError **error)
{
    const char *figures = invocation_text(invocation, OPTION_FIGURES.name);
    Settings settings = {0};
    size_t planned = 0;
    if (!invocation_settings(invocation, &settings, error) ||
        !invocation_count(invocation, OPTION_PLAN.name, SCORED_DIRECTIONS, &planned, error) ||
        !invocation_keep_apart(invocation, &OPTION_PLAN, &OPTION_FIGURES, error) ||
        !invocation_keep_apart(invocation, &OPTION_PLAN, &OPTION_SAVE, error) ||
        !invocation_keep_apart(invocation, &OPTION_PLAN, &OPTION_PREDICTIONS, error) ||
        !figures_prepare(invocation, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, figures, error);
    if (workspace && planned)
        return print_plan(workspace, settings, planned, error);
    g_autoptr(Session) session =
        workspace ? study_command_run(workspace, settings, print_tables, error) : NULL;
    return session && (!figures || write_figures(workspace, session, error));
}

const Command COMMAND_SPARSE = {
    .name = "sparse",
    .summary = "Complete HRTF sets from a few measurements, leaving one out (study 2)",
    .study = &STUDY_FROM_MEASUREMENTS,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PLAN, FIGURE_OPTIONS, &OPTION_SAVE, &OPTION_PREDICTIONS},
    .run = run_sparse,
};
