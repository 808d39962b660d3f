#include "tui/request.h"

#include "tui/app.h"

#include <string.h>

static bool is_same_request(const Run *run, const Settings *settings, const Job *jobs, size_t count)
{
    bool is_same =
        run_job_count(run) == count && settings_equal(run_settings(run), settings, FOR_ANY);
    for (size_t i = 0; is_same && i < count; i++) {
        const Job *job = run_job(run, i);
        is_same = job->task.part == jobs[i].task.part && job->task.method == jobs[i].task.method &&
                  memcmp(job->stages, jobs[i].stages, sizeof job->stages) == 0;
    }
    return is_same;
}

void request_jobs(App *app, Run **run, const Settings *settings, const Job *jobs, size_t count)
{
    if (*run && app->order == ORDER_CANCEL)
        run_cancel(*run);
    if (*run && is_same_request(*run, settings, jobs, count) &&
        !(app->order == ORDER_RESUME && run_state(*run) != RUN_FINISHED))
        return;
    /* The old run goes once the new one has started, so that what they share goes on. */
    Run *next = count ? run_start(app->engine, settings, jobs, count) : NULL;
    g_clear_pointer(run, run_free);
    *run = next;
}
