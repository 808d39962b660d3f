/* Plots as files, drawn by cairo at the shape of a slide. */
#pragma once

#include "report/plot.h"

typedef enum { FIGURE_SVG, FIGURE_PDF, FIGURE_PNG } FigureFormat;

/* An array of Plot on one page, with `stamp` in a corner. NULL if cairo fails. */
GByteArray *figure_render(const GPtrArray *plots, const char *stamp, FigureFormat format);
