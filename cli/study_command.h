/* What earmap run and earmap sparse share. */
#pragma once

#include "cli/workspace.h"

extern const Option OPTION_SAVE, OPTION_PREDICTIONS;

void remark_on_caveats(const Experiment *experiment);

void study_command_print(const Invocation *invocation, const Result *result);

/* Runs the command's study, prints the result, and saves it and its predictions as asked. */
Session *study_command_run(const Workspace *workspace, Settings settings, GError **error);
