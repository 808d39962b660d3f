/* A field of braille dots, two across and four down in each character. */
#pragma once

#include "report/plot.h"
#include "tui/canvas.h"

/* Draws everything in the plot but its axes and legend. */
void raster_draw(const Canvas *canvas, Rect rect, const Plot *plot, const Axis *x, const Axis *y);

/* SYMBOL_NONE is a dash for a line, and a point for a dot. */
gunichar symbol_character(Symbol symbol);
gunichar dot_character(Symbol symbol);

/* What stands for a share of the plot's scale, in a cloud or a heat map and in their legend. */
Glyph scale_glyph(Display display, const Plot *plot, double share);
