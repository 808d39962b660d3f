/* What earmap run, sparse and score share. */
#pragma once

#include "cli/study_figures.h"
#include "cli/study_report.h"

extern const Option OPTION_SAVE, OPTION_PREDICTIONS;

void remark_on_caveats(const Experiment *experiment);

/* workspace_open, for a command that may write figures or predictions. */
Workspace *study_command_open(const Invocation *invocation, Settings *settings, GError **error);

/* Runs the study, prints the result, and writes the files that the options ask for. It first checks
 * all that it can of those options. */
bool study_command_run(const Workspace *workspace, const Study *study, Settings settings,
                       GError **error);
