/* Plots of a sweep, whose results may be incomplete. Each function gives an array of Plot, with a
 * panel for each combination of whatever else differs: further settings, methods and counts. */
#pragma once

#include "experiment/ranking.h"
#include "report/plot.h"

/* The difference from the mean over two settings, with a blank for each cell still to come. */
GPtrArray *sweep_heat_maps(const Sweep *sweep, const Quantity *quantity, const Setting *across,
                           const Setting *up);

/* The score against a setting, with intervals. Where counts differ and the setting is no number,
 * it is against the count with a line for each value (Romigh's figure 3). */
GPtrArray *sweep_curves(const Sweep *sweep, const Quantity *quantity, const Setting *setting);

/* What suits the sweep: heat maps if two settings form a grid, and otherwise curves for each
 * setting. Unless it is NULL, *name is set to a new name for their file. */
GPtrArray *sweep_plots(const Sweep *sweep, const Quantity *quantity, char **name);
