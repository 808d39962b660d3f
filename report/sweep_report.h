/* The results of a sweep: an array of Record from study 1. */
#pragma once

#include "report/plot.h"
#include "report/record.h"

/* Tidy: a row for each cell and condition, with a column for each setting that varies. */
Table *sweep_table(const GPtrArray *records);

/* Overall distortion against one setting. `cells` are the Settings of the whole sweep, of which
 * `records` are the first so far. */
Plot *sweep_plot(const GArray *cells, const Setting *setting, const GPtrArray *records);
