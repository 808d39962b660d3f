#include "tui/live_study.h"

#include "experiment/budget.h"

/* Settings that were only passed through do not displace a finished result. */
static void keep_as_previous(LiveStudy *live)
{
    Session *session = live->session;
    run_cancel(session->run);
    session_update(session);
    const bool has_whole = live->previous && result_is_whole(live->previous);
    if (!result_is_whole(session->result) && (has_whole || run_fraction(session->run) == 0))
        return;
    g_clear_pointer(&live->previous, result_unref);
    live->previous = result_ref(session->result);
}

static Settings without_scores(const Session *session)
{
    const Settings settings = settings_with(session->experiment.settings, &SETTING_BUDGET, "off");
    return settings_with(settings, &SETTING_METRICS, SETTING_METRICS.initial);
}

bool live_study_start(LiveStudy *live, Engine *engine, Settings settings, GError **error)
{
    Session *session =
        session_start_watched(engine, live->study, settings, live->uses_store, error);
    if (!session)
        return false;
    /* A finished study is started on the same settings only to run its plug-ins again. */
    const Session *old = live->session;
    const bool is_rerun = old && result_is_whole(old->result) &&
                          settings_equal(old->experiment.settings, session->experiment.settings);
    if (old && (is_rerun || !settings_equal(without_scores(session), without_scores(old))))
        keep_as_previous(live);
    /* Figures of other people stand in for nothing. */
    if (live->previous && !g_str_equal(live->previous->dataset_name, session->result->dataset_name))
        g_clear_pointer(&live->previous, result_unref);
    g_clear_pointer(&live->session, session_free);
    live->session = session;
    return true;
}

void live_study_stop(LiveStudy *live)
{
    if (live->session)
        keep_as_previous(live);
    g_clear_pointer(&live->session, session_free);
}

void live_study_clear(LiveStudy *live)
{
    g_clear_pointer(&live->session, session_free);
    g_clear_pointer(&live->previous, result_unref);
}
