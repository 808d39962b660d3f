#include "tui/request.h"

#include "tui/app.h"

void keep_requested(App *app, Run **run, const Request *requests, size_t count)
{
    if (*run && app->order == ORDER_CANCEL)
        run_cancel(*run);
    if (*run && app->order != ORDER_RERUN && run_asks_for(*run, requests, count) &&
        !(app->order == ORDER_RESUME && run_state(*run) != RUN_FINISHED))
        return;
    /* The old run goes once the new one has started, so that what they share goes on. */
    Run *next = count ? run_start(app->engine, requests, count) : NULL;
    g_clear_pointer(run, run_free);
    *run = next;
}
