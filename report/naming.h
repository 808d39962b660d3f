/* Settings in the words of the commands and of the screen. Every result is a new text. */
#pragma once

#include "experiment/study.h"

/* A message in which each setting that NAMING marks is an option, or is in plain quotes. */
char *naming_as_options(const char *message);
char *naming_in_quotes(const char *message);

/* The shell command that runs the settings on their data. */
char *command_for(const char *program, const Study *study, Settings settings);
