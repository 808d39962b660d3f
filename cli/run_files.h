/* The files that a study's command can write besides its tables. */
#pragma once

#include "cli/workspace.h"

/* The plots of every chosen score, and those of the first fold or subject. */
bool write_study_figures(const Workspace *workspace, const Session *session, GError **error);

bool write_coordinates(const Workspace *workspace, const Session *session, const char *path,
                       GError **error);
