/* Plots of a sweep, whose results may be incomplete. They are an array of Plot, with a
 * panel for each combination of whatever else differs: further settings, methods and counts. */
#pragma once

#include "experiment/ranking.h"
#include "report/plot.h"

/* What suits the sweep: heat maps if two settings form a grid, and otherwise curves for each
 * setting. Unless it is NULL, *name is set to a new name for their file. */
GPtrArray *sweep_plots(const Sweep *sweep, const Quantity *quantity, char **name);
