#include "cli/study_command.h"
#include "experiment/layout.h"
#include "report/completion_plots.h"

static const Option OPTION_PLAN = {
    "plan",
    "N",
    "Only print the N best directions to measure; as CSV, this is a file for --layout",
    .min = 1,
    .max = SCORED_DIRECTIONS,
    .is_whole = true,
    .excludes = {&OPTION_FIGURES, &OPTION_SAVE, &OPTION_PREDICTIONS}};

static bool print_plan(const Workspace *workspace, Settings settings, size_t count, GError **error)
{
    const Dataset *dataset = workspace->dataset;
    Experiment experiment;
    if (!experiment_choose_subjects(&experiment, workspace->engine, &STUDY_SPARSE, settings, error))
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
    const size_t planned = (size_t)option_number(invocation, &OPTION_PLAN, 0);
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Workspace) workspace = study_command_open(invocation, &settings, error);
    if (workspace && planned)
        return print_plan(workspace, settings, planned, error);
    return workspace && study_command_run(workspace, &STUDY_SPARSE, settings, error);
}

const Command COMMAND_SPARSE = {
    .name = "sparse",
    .summary = "Predict HRTFs from a few measured directions (study 2)",
    .study = &STUDY_SPARSE,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PAPER, &OPTION_TABLE, &OPTION_PLAN, STUDY_FIGURE_OPTIONS, &OPTION_SAVE,
                &OPTION_PREDICTIONS},
    .run = run_sparse,
};
