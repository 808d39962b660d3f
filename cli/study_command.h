/* What earmap run, sparse and score share. */
#pragma once

#include "cli/workspace.h"

extern const Option OPTION_SAVE, OPTION_PREDICTIONS;

void remark_on_caveats(const Experiment *experiment);

/* Runs the command's study, prints the result, and saves it and its predictions as asked. */
Session *study_command_run(const Workspace *workspace, Settings settings, GError **error);

/* The same for a command that has no study of its own. */
Session *study_command_run_as(const Workspace *workspace, const Study *study, Settings settings,
                              GError **error);
