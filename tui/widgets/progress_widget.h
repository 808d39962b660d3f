/* What a run is doing. */
#pragma once

#include "engine/run.h"
#include "tui/canvas.h"

/* The phase, with a bar or, for a network, its validation error so far. */
void progress_draw_activity(const Canvas *canvas, Rect line, const Activity *activity);

/* A message in the middle of an empty area. */
void progress_draw_notice(const Canvas *canvas, Rect area, const char *text);

/* Stands in for what a run has not delivered: its error, that it was cancelled, or its progress. */
void progress_draw_waiting(const Canvas *canvas, Rect area, const Run *run);
