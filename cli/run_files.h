/* The files that earmap run can write besides its tables. */
#pragma once

#include "cli/workspace.h"

/* The plots of the Study, Manifold and Spectra views, for the first fold. */
bool write_study_figures(const Workspace *workspace, const Session *session, GError **error);

bool write_coordinates(const Workspace *workspace, const Session *session, const char *path,
                       GError **error);
