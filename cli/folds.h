/* What earmap split and earmap score share, so that they deal the same folds as earmap run. */
#pragma once

#include "cli/workspace.h"

/* Prepares study 1. Unless the conditions were given, it takes the subjects of the default ones;
 * failing that those with any feature, and then everyone. It also goes on to the next of these if
 * `covered`, an optional array of Subject, has one who would be left out. */
bool folds_prepare(Experiment *experiment, const Workspace *workspace, Settings settings,
                   const GPtrArray *covered, GError **error);
