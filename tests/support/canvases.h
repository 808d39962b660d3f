/* What was drawn, without a terminal. */
#pragma once

#include "tests/support/test.h"
#include "tui/canvas.h"

/* Its rows as lines. Takes the canvas. */
char *text_of_canvas(Canvas *canvas);
