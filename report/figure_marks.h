/* The data of a plot, drawn with cairo. */
#pragma once

#include "report/plot.h"

#include <cairo.h>

/* The area inside a plot's axes. */
typedef struct Panel {
    cairo_t *cairo;
    cairo_rectangle_t box;
    Axis x, y;
} Panel;

double panel_x(const Panel *panel, double value);
double panel_y(const Panel *panel, double value);

void figure_set_ink(cairo_t *cairo, Ink ink);

/* The colour at a share of a plot's scale, as 0xRRGGBB. */
uint32_t figure_scale_colour(const Plot *plot, double share);
void figure_set_colour(cairo_t *cairo, uint32_t rgb);

/* `size` is 1 for a symbol on a line. SYMBOL_NONE is a dash, and as a dot, a small disc. */
void figure_draw_symbol(cairo_t *cairo, Symbol symbol, double x, double y, double size);
void figure_draw_dot(cairo_t *cairo, Symbol symbol, double x, double y, double size);
void figure_mark_tile(cairo_t *cairo, cairo_rectangle_t tile);

void figure_draw_data(const Panel *panel, const Plot *plot);
