/* Symbols and clouds of dots, drawn with cairo. */
#pragma once

#include "report/figure_marks.h"

/* In the current colour. `size` is 1 for a symbol on a line. SYMBOL_NONE is a dash, and as a dot,
 * a small disc. */
void figure_draw_symbol(cairo_t *cairo, Symbol symbol, double x, double y, double size);
void figure_draw_dot(cairo_t *cairo, Symbol symbol, double x, double y, double size);

void figure_draw_cloud(const Panel *panel, const Plot *plot, const Series *series);
