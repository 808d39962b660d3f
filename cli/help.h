/* What --help prints. */
#pragma once

#include "cli/command.h"

/* The commands, on one screen. */
void help_print_overview(void);

/* A command's options and settings, each with its default. */
void help_print_command(const Command *command);
