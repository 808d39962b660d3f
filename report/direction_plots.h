/* Maps of the directions round a listener, whose left is on the left. */
#pragma once

#include "hrtf/direction.h"
#include "report/plot.h"

/* A dot at each direction, coloured by its value, or none for a NAN. The scale spans the values.
 * Takes the title. */
Plot *direction_map_plot(char *title, const Direction *directions, const float *values,
                         size_t count, const char *scale_label);

/* Adds a symbol to the series of that name. */
void direction_map_mark(Plot *plot, const char *name, Symbol symbol, Direction direction);
