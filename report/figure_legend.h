/* A plot's legend in a figure, flowing from left to right and on to the next line. */
#pragma once

#include "report/plot.h"

#include <cairo.h>

double figure_legend_height(cairo_t *cairo, const Plot *plot, double width);
void figure_draw_legend(cairo_t *cairo, const Plot *plot, cairo_rectangle_t room);
