#include "report/session.h"

#include "complete/sparse_study.h"
#include "report/store.h"
#include "study/study.h"

#include <math.h>

Session *session_start(Engine *engine, const Settings *settings, Purpose purpose, bool uses_store,
                       GError **error)
{
    Record *saved = uses_store ? store_find(engine_dataset(engine), settings, purpose) : NULL;
    Run *run = saved ? run_start(engine, settings, NULL, 0)
                     : (purpose == FOR_STUDY ? study_start : sparse_start)(engine, settings, error);
    if (!run)
        return NULL;
    Session *session = g_new(Session, 1);
    *session = (Session){engine,
                         purpose,
                         run,
                         saved,
                         .was_saved_before = saved,
                         .is_over = saved,
                         .started_us = g_get_monotonic_time(),
                         .first_fraction = run_fraction(run)};
    session_update(session);
    return session;
}

static json_t *seconds_of(const Session *session)
{
    g_autoptr(GArray) times = run_times(session->run);
    json_t *seconds = json_pack("{sf}", "total", (double)session->elapsed_us / 1e6);
    for (size_t i = 0; i < times->len; i++) {
        const PhaseTime *time = &g_array_index(times, PhaseTime, i);
        json_object_set_new(seconds, time->phase, json_real(time->seconds));
    }
    return seconds;
}

void session_update(Session *session)
{
    if (session->is_over)
        return;
    const Dataset *dataset = engine_dataset(session->engine);
    const RunState state = run_state(session->run);
    const bool is_study = session->purpose == FOR_STUDY;
    session->is_over = state != RUN_BUSY;
    session->elapsed_us = g_get_monotonic_time() - session->started_us;
    g_clear_pointer(&session->record, record_free);
    session->record = record_new(dataset, is_study ? result_of_run(dataset, session->run) : NULL,
                                 is_study ? NULL : sparse_result_of_run(dataset, session->run),
                                 seconds_of(session));
    if (state != RUN_FINISHED)
        return;
    if (dataset_is_unchanged(dataset))
        store_save(session->record, &session->save_error);
    else
        g_set_error(&session->save_error, EARMAP_ERROR, ERROR_DATA,
                    "a data file has changed since earmap started");
}

void session_free(Session *session)
{
    if (run_state(session->run) == RUN_FINISHED)
        session_update(session);
    run_free(session->run);
    g_clear_pointer(&session->record, record_free);
    g_clear_error(&session->save_error);
    g_free(session);
}

double session_seconds_left(const Session *session)
{
    const double now = run_fraction(session->run), gained = now - session->first_fraction;
    return gained > 0.1 * (1 - session->first_fraction)
               ? (double)session->elapsed_us / 1e6 * (1 - now) / gained
               : NAN;
}
