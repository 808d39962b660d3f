/* The options of every command that writes figures, and the writing. */
#pragma once

#include "cli/invocation.h"
#include "hrtf/direction.h"
#include "report/plot.h"

extern const Option OPTION_FIGURES, OPTION_FIGURE_FORMAT, OPTION_FIGURE_SIZE;
#define FIGURE_OPTIONS &OPTION_FIGURES, &OPTION_FIGURE_FORMAT, &OPTION_FIGURE_SIZE

/* What a study's figures of one listener show. */
extern const Option OPTION_FIGURE_SUBJECT, OPTION_FIGURE_EAR, OPTION_FIGURE_DIRECTION;

typedef struct FigureFocus {
    const char *subject; /* NULL if none is asked for */
    Ear ear;
    Direction direction;
} FigureFocus;

bool figures_read_focus(const Invocation *invocation, FigureFocus *focus, GError **error);

/* Checks the options and makes the folder, so that a slip shows before any work is done. */
bool figures_prepare(const Invocation *invocation, GError **error);

/* Writes an array of plots there under `name`, and frees it. `source` names the data. Too many
 * for one page go on in name-2 and so forth. */
bool figures_write(const Invocation *invocation, const char *source, const char *name,
                   GPtrArray *plots, GError **error);
