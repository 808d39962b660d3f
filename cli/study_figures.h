/* The files that a study's command can write besides its tables. */
#pragma once

#include "cli/workspace.h"

#define STUDY_FIGURE_OPTIONS                                                                       \
    FIGURE_OPTIONS, &OPTION_FIGURE_SUBJECT, &OPTION_FIGURE_EAR, &OPTION_FIGURE_DIRECTION

extern const Option OPTION_COORDINATES;

/* Fails on options that cannot suit `planned`, the result with no figures yet. */
bool study_figures_check(const Workspace *workspace, const Result *planned, GError **error);

/* Those that the options ask for: the coordinates of an embedding, the plots of every chosen score,
 * and the plots of one subject and its fold. */
bool study_figures_write(const Workspace *workspace, const Session *session, GError **error);
