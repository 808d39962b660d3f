#include "tui/study_session.h"

#include "study/study.h"

#include <math.h>

static bool has_figures(const StudyResult *result)
{
    for (size_t i = 0; i < condition_count(); i++) {
        if (result->conditions[i].folds_scored > 0 || result->conditions[i].folds_embedded > 0)
            return true;
    }
    return false;
}

/* Settings that were only passed through do not displace a finished result. */
static void keep_as_previous(StudySession *session)
{
    const bool is_whole = run_state(session->run) == RUN_FINISHED;
    if (!is_whole && (session->previous_is_whole || !has_figures(session->result)))
        return;
    g_clear_pointer(&session->previous, result_free);
    session->previous = g_steal_pointer(&session->result);
    session->previous_is_whole = is_whole;
}

bool study_session_start(StudySession *session, Engine *engine, const Settings *settings,
                         GError **error)
{
    Run *run = study_start(engine, settings, error);
    if (!run)
        return false;
    if (session->run && !settings_equal(settings, run_settings(session->run), FOR_STUDY)) {
        study_session_update(session, engine_dataset(engine));
        keep_as_previous(session);
    }
    g_clear_pointer(&session->run, run_free);
    session->run = run;
    session->started_us = g_get_monotonic_time();
    session->first_fraction = run_fraction(run);
    session->is_over = false;
    study_session_update(session, engine_dataset(engine));
    return true;
}

void study_session_update(StudySession *session, const Dataset *dataset)
{
    if (session->is_over)
        return;
    session->is_over = run_state(session->run) != RUN_BUSY;
    session->elapsed_us = g_get_monotonic_time() - session->started_us;
    g_clear_pointer(&session->result, result_free);
    session->result = result_of_run(dataset, session->run);
}

double study_session_seconds_left(const StudySession *session)
{
    const double now = run_fraction(session->run), gained = now - session->first_fraction;
    return gained > 0.1 * (1 - session->first_fraction)
               ? (double)session->elapsed_us / 1e6 * (1 - now) / gained
               : NAN;
}

void study_session_clear(StudySession *session)
{
    g_clear_pointer(&session->run, run_free);
    g_clear_pointer(&session->result, result_free);
    g_clear_pointer(&session->previous, result_free);
}
