/* What surrounds every view: the tabs, the pages, the hint and the key bar. */
#pragma once

#include "tui/app.h"

/* Draws the whole screen. */
void frame_draw(App *app, const Canvas *canvas);
