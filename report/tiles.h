/* A heat map of named values by named values, with its numbers, on a scale centred on zero. */
#pragma once

#include "report/plot.h"

/* Makes the plot a grid of blank tiles, one for each pair of names that axis_add_name has put on
 * its axes. `label` says what the values are, and `mark`, unless NULL, what a marked tile means. */
void plot_set_tiles(Plot *plot, const char *label, const char *mark);

/* Rows count from the bottom. The scale widens to hold the value. */
void plot_set_tile(Plot *plot, size_t column, size_t row, double value, bool is_marked);
Tile plot_tile(const Plot *plot, size_t column, size_t row);

enum { TILE_FORMS = 5 };

/* The tile's number, in ever shorter forms from 0 on; the last is its sign. Free with g_free. */
char *tile_text(const Plot *plot, Tile tile, int form);

/* The longest form in which every tile's number fits in `width`. */
int tiles_fit_form(const Plot *plot, double width, TextMeasure *measure, void *context);
