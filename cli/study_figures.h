/* The files that a study's command can write besides its tables. */
#pragma once

#include "cli/workspace.h"

#define STUDY_FIGURE_OPTIONS                                                                       \
    FIGURE_OPTIONS, &OPTION_FIGURE_SUBJECT, &OPTION_FIGURE_EAR, &OPTION_FIGURE_DIRECTION

/* The plots of every chosen score, and those of one subject and its fold. */
bool study_figures_write(const Workspace *workspace, const Session *session, GError **error);

/* Of the first condition that has an embedding, in the first fold. */
bool coordinates_write(const Workspace *workspace, const Session *session, const char *path,
                       GError **error);
