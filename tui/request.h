/* A view's own background work. */
#pragma once

#include "engine/run.h"
#include "tui/view.h"

/* Makes *run be these requests, starting it only if it is not already, and obeys
 * the user's order to cancel or resume. With none it frees the run. */
void keep_requested(App *app, Run **run, const Request *requests, size_t count);

static inline bool is_finished(const Run *run)
{
    return run && run_state(run) == RUN_FINISHED;
}
