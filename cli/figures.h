/* The options of every command that writes figures, and the writing. */
#pragma once

#include "cli/invocation.h"
#include "report/plot.h"

extern const Option OPTION_FIGURES, OPTION_FIGURE_FORMAT, OPTION_FIGURE_SIZE;
#define FIGURE_OPTIONS &OPTION_FIGURES, &OPTION_FIGURE_FORMAT, &OPTION_FIGURE_SIZE

/* Checks the options and makes the folder, so that a slip shows before any work is done. */
bool figures_prepare(const Invocation *invocation, GError **error);

/* Writes an array of plots there under `name`, and frees it. `source` names the data. Too many
 * for one page go on in name-2 and so forth. */
bool figures_write(const Invocation *invocation, const char *source, const char *name,
                   GPtrArray *plots, GError **error);
