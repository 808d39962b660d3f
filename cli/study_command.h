/* What earmap run and earmap sparse share. */
#pragma once

#include "cli/workspace.h"

extern const Option OPTION_SAVE;

/* Runs the command's study, prints the result and saves it as asked. `print` is for the formats
 * that are read by people. */
Session *study_command_run(const Workspace *workspace, Settings settings,
                           void (*print)(const Invocation *, const Result *), GError **error);
