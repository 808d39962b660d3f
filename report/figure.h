/* Plots as files, drawn by cairo. */
#pragma once

#include "report/figure_size.h"
#include "report/plot.h"

typedef enum { FIGURE_SVG, FIGURE_PDF, FIGURE_PNG } FigureFormat;

/* An array of Plot on one page, headed as in figure_headings.h. `source` names the data. Text is
 * wrapped and never smaller than 7 pt; if that leaves no room for the data, this fails. */
GByteArray *figure_render(const GPtrArray *plots, const char *source, FigureFormat format,
                          FigureSize size, GError **error);

/* About how tall the page of that function would be. */
double figure_height_pt(const GPtrArray *plots, FigureSize size);
