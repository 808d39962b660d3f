#include "cli/study_command.h"

static bool run_study(const Invocation *invocation, GError **error)
{
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Workspace) workspace = study_command_open(invocation, &settings, error);
    return workspace && study_command_run(workspace, &STUDY_ANTHROPOMETRIC, settings, error);
}

const Command COMMAND_RUN = {
    .name = "run",
    .summary = "Test predicting HRTFs from body measurements (study 1)",
    .study = &STUDY_ANTHROPOMETRIC,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_TABLE, &OPTION_PAPER, STUDY_FIGURE_OPTIONS, &OPTION_COORDINATES,
                &OPTION_SAVE, &OPTION_PREDICTIONS},
    .run = run_study,
};
