/* How far a study has come and, when it is done, what it shows. */
#pragma once

#include "experiment/session.h"
#include "tui/canvas.h"

Demand folds_widget_demand(const Session *session, int width);
void folds_widget_draw(const Canvas *canvas, Rect rect, const Session *session);
