/* The results of a sweep: an array of Result from one study. */
#pragma once

#include "experiment/result.h"
#include "report/plot.h"
#include "report/table.h"

/* Tidy: a row for each cell, method and count, with a column for each setting that varies. */
Table *sweep_table(const GPtrArray *results);

/* Overall distortion against one setting. `cells` are the Settings of the whole sweep, of which
 * `results` are the first so far. Study 2 gets a line for each method at its first count. */
Plot *sweep_plot(const GArray *cells, const Setting *setting, const GPtrArray *results);
