/* A view's own background work. */
#pragma once

#include "engine/run.h"
#include "tui/view.h"

/* Makes *run be these jobs under these settings, starting it only if it is not already, and obeys
 * the user's order to cancel or resume. With no jobs it frees the run. */
void request_jobs(App *app, Run **run, const Settings *settings, const Job *jobs, size_t count);
