/* Tables and plots as files, in the format that the name's ending says. */
#pragma once

#include "base/error.h"
#include "report/figure_size.h"
#include "report/table.h"

#define EXPORT_TABLE_ENDINGS ".csv, .md or .tex"
#define EXPORT_PLOT_ENDINGS ".svg, .pdf or .png"

bool export_is_table(const char *path);
bool export_is_plot(const char *path);

/* `source` names the data, and goes into the file so that simulated figures stay marked. It is
 * added to the table. */
bool export_table(Table *table, const char *source, const char *path, GError **error);
bool export_plots(const GPtrArray *plots, const char *source, const char *path, FigureSize size,
                  GError **error);
