/* A plot's legend in a figure, flowing from left to right and on to the next line. */
#pragma once

#include "report/painter.h"
#include "report/plot.h"

double figure_legend_height(const Painter *painter, const Plot *plot, double width);
void figure_draw_legend(const Painter *painter, const Plot *plot, cairo_rectangle_t room);

/* The colours of the plot's scale, from left to right. */
void figure_draw_colours(const Painter *painter, const Plot *plot, cairo_rectangle_t bar);
