#include "cli/study_command.h"
#include "cli/study_figures.h"
#include "cli/study_report.h"
#include "experiment/layout.h"
#include "report/completion_plots.h"

static const Option OPTION_PLAN = {
    "plan", "N", .help = "Only say which N directions to measure; as CSV it is a layout"};

static const Option OPTION_PAPER = {"paper", .help = "Set the paper's findings beside our figures"};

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
    g_autoptr(Session) session = workspace ? study_command_run(workspace, settings, error) : NULL;
    return session && (!figures || study_figures_write(workspace, session, error));
}

const Command COMMAND_SPARSE = {
    .name = "sparse",
    .summary = "Predict HRTFs from a few measured directions (study 2)",
    .study = &STUDY_FROM_MEASUREMENTS,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PAPER, &OPTION_TABLE, &OPTION_PLAN, STUDY_FIGURE_OPTIONS, &OPTION_SAVE,
                &OPTION_PREDICTIONS},
    .run = run_sparse,
};
