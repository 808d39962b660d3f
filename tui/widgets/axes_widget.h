/* A plot's axes in text, each with its name beside it. */
#pragma once

#include "report/ticks.h"
#include "tui/canvas.h"

typedef struct TextAxes {
    Rect data; /* what they leave for the data */
    Axis x, y;
    Ticks x_ticks, y_ticks;
    bool has_rule; /* under the data; a low plot does without */
} TextAxes;

TextAxes axes_lay_out(Rect area, const Plot *plot);
void axes_draw(const Canvas *canvas, Rect area, const TextAxes *axes);
