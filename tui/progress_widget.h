/* What a run is doing. */
#pragma once

#include "engine/run.h"
#include "tui/canvas.h"

/* The phase, with a bar or, for a network, its validation error so far. */
void progress_draw_activity(const Canvas *canvas, Rect line, const Activity *activity);

/* Stands in for what a run has not delivered: its error, that it was cancelled, or its progress.
 * `run` is NULL if it was never started. */
void progress_draw_waiting(const Canvas *canvas, Rect area, const Run *run);
