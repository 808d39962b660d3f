/* What earmap run and earmap sparse share. */
#pragma once

#include "cli/workspace.h"

extern const Option OPTION_SAVE, OPTION_PREDICTIONS;

/* `print` is for the formats that are read by people. */
void study_command_print(const Invocation *invocation, const Result *result,
                         void (*print)(const Invocation *, const Result *));

/* Runs the command's study, prints the result, and saves it and its predictions as asked. */
Session *study_command_run(const Workspace *workspace, Settings settings,
                           void (*print)(const Invocation *, const Result *), GError **error);
