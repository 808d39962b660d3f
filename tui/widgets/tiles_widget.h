/* A plot's tiles, each with its number. */
#pragma once

#include "report/plot.h"
#include "tui/canvas.h"

/* The part of `area`, from its top left, that tiles of one size fill. */
Rect tiles_area(Rect area, const Plot *plot);
void tiles_draw(const Canvas *canvas, Rect area, const Plot *plot);

/* For a share of the scale. */
Style tile_style(Display display, double share);
