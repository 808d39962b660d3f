/* What surrounds every view: the tabs, the hint, the keys and the help. */
#pragma once

#include "tui/app.h"

/* Draws the whole screen. */
void frame_draw(App *app, const Canvas *canvas);

/* If the window is too small, says so and returns true. */
bool frame_refuse_small(const Canvas *canvas);
