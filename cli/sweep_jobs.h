/* A sweep whose cells are run apart, each by a command of its own. A cell's file is named after its
 * sweep too, so that one left in the folder by another sweep is known for what it is. */
#pragma once

#include "cli/workspace.h"

/* Prints a command for each of an array of Settings, which saves that cell in the folder. */
bool sweep_print_commands(const Workspace *workspace, const Study *study, const GArray *cells,
                          const char *folder, GError **error);

/* Adds a Result for each path. Fails if they do not belong together, and remarks on missing ones.
 */
bool sweep_read_cells(char *const *paths, GPtrArray *results, GError **error);
