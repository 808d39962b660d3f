/* A plot in a pane, with its axes and legend. */
#pragma once

#include "report/plot.h"
#include "tui/canvas.h"

void plot_widget_draw(const Canvas *canvas, Rect rect, const Plot *plot, bool has_focus);

/* An array of Plot, side by side or in rows. A legend that all have is drawn once. */
void plot_widget_draw_all(const Canvas *canvas, Rect rect, const GPtrArray *plots, bool has_focus);
