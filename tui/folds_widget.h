/* How far the folds of study 1 have come and, when they are done, what they show. */
#pragma once

#include "tui/canvas.h"
#include "tui/study_session.h"

Demand folds_widget_demand(const StudySession *session, int width);
void folds_widget_draw(const Canvas *canvas, Rect rect, const StudySession *session);
