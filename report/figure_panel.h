/* One plot in its cell of a figure: titles, axes, data and legend. */
#pragma once

#include "report/painter.h"
#include "report/plot.h"

/* What the text round the data takes of a cell. */
typedef struct Margins {
    double top, left, bottom, legend;
} Margins;

/* Widens the margins to what the plot needs in a cell of this size, leaving its legend out. */
void margins_widen(Margins *margins, const Painter *painter, const Plot *plot, double width,
                   double height);

/* What is left for the data. */
cairo_rectangle_t margins_inside(Margins margins, cairo_rectangle_t cell);

/* The legend is drawn if the margins have room for one. */
void figure_draw_panel(const Painter *painter, const Plot *plot, cairo_rectangle_t cell,
                       Margins margins);
