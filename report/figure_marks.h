/* The data of a plot, drawn with cairo. */
#pragma once

#include "report/painter.h"
#include "report/plot.h"

/* The area inside a plot's axes. */
typedef struct Panel {
    const Painter *painter;
    cairo_rectangle_t box;
    Axis x, y;
} Panel;

double panel_x(const Panel *panel, double value);
double panel_y(const Panel *panel, double value);
bool panel_holds(const Panel *panel, double x, double y);

/* The colour at a share of a plot's scale, as 0xRRGGBB. */
uint32_t figure_scale_colour(const Painter *painter, const Plot *plot, double share);

/* In the current colour. */
void figure_mark_tile(const Painter *painter, cairo_rectangle_t tile);

/* Stretches the image over the area without blending its pixels, and frees it. */
void figure_draw_image(const Painter *painter, cairo_surface_t *image, cairo_rectangle_t area);

void figure_draw_data(const Panel *panel, const Plot *plot);
