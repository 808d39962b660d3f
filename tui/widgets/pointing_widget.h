/* The diagram on which a listener points: directions in rows from ahead to behind, and the head
 * from the side. */
#pragma once

#include "experiment/listening.h"
#include "tui/canvas.h"

/* Up is towards the front. Other keys than the arrows leave it. */
LateralPolar pointer_moved(LateralPolar pointer, int key);

/* `target` may be NULL. Both are answers' angles. */
void pointing_widget_draw(const Canvas *canvas, Rect area, LateralPolar pointer,
                          const LateralPolar *target);
