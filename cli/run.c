#include "cli/study_command.h"
#include "cli/study_figures.h"
#include "cli/study_report.h"
#include "experiment/budget.h"
#include "report/fit_tables.h"

static const Option OPTION_PAPER = {"paper", .help = "Show the paper's figures beside ours"};
static const Option OPTION_COORDINATES = {
    "coordinates", "FILE",
    .help = "Write the first condition's embedding of the first fold as CSV"};

static void remark_on_idle_budget(const Result *result)
{
    g_autoptr(GPtrArray) embedded = embedded_methods(result);
    if (settings_switch(result->settings, &SETTING_BUDGET) && embedded->len == 0)
        remark("--budget adds nothing here: only a condition with an embedding, such as intra-iso, "
               "has one");
}

static bool run_study(const Invocation *invocation, GError **error)
{
    const char *coordinates = invocation_text(invocation, OPTION_COORDINATES.name),
               *figures = invocation_text(invocation, OPTION_FIGURES.name);
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error) || !figures_prepare(invocation, error))
        return false;
    g_autoptr(Workspace) workspace =
        workspace_open(invocation, &settings, coordinates || figures, error);
    if (!workspace || !workspace_check_output(workspace, &OPTION_COORDINATES, error))
        return false;
    g_autoptr(Session) session = study_command_run(workspace, settings, error);
    if (session)
        remark_on_idle_budget(session->result);
    return session && (!coordinates || coordinates_write(workspace, session, coordinates, error)) &&
           (!figures || study_figures_write(workspace, session, error));
}

const Command COMMAND_RUN = {
    .name = "run",
    .summary = "Test predicting HRTFs from body measurements (study 1)",
    .study = &STUDY_FROM_MEASURES,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_TABLE, &OPTION_PAPER, STUDY_FIGURE_OPTIONS, &OPTION_COORDINATES,
                &OPTION_SAVE, &OPTION_PREDICTIONS},
    .run = run_study,
};
