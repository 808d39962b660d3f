#include "tui/live_study.h"

#include "experiment/budget.h"
#include "tui/app.h"
#include "tui/request.h"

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
    if (live->session && !settings_equal(without_scores(session), without_scores(live->session)))
        keep_as_previous(live);
    /* Figures of other people stand in for nothing. */
    if (live->previous && !g_str_equal(live->previous->dataset_name, session->result->dataset_name))
        g_clear_pointer(&live->previous, result_unref);
    g_clear_pointer(&live->session, session_free);
    g_clear_error(&live->refusal);
    live->session = session;
    live->is_started = true;
    return true;
}

void live_study_follow(LiveStudy *live, App *app, Settings settings, bool is_wanted)
{
    if (app->order == ORDER_RERUN)
        live_study_stop(live);
    const bool is_due = is_wanted && (!live->is_started || app->order == ORDER_RESUME);
    if (is_due && !(live->session && is_finished(live->session->run))) {
        g_autoptr(GError) refusal = NULL;
        if (!live_study_start(live, app->engine, settings, &refusal)) {
            live_study_clear(live);
            live->refusal = g_steal_pointer(&refusal);
        }
    }
    live->is_started = is_wanted;
    if (live->session && (!is_wanted || app->order == ORDER_CANCEL))
        run_cancel(live->session->run);
    if (live->session)
        app_follow(app, live->session);
}

void live_study_of_saved(LiveStudy *live, Engine *engine, const Result *result)
{
    const Session session = {.run = run_start(engine, NULL, 0),
                             .result = result_ref(result),
                             .failures = g_ptr_array_new(),
                             .was_saved_before = true,
                             .is_over = true};
    *live = (LiveStudy){.study = result->study, .session = g_memdup2(&session, sizeof session)};
}

void live_study_stop(LiveStudy *live)
{
    if (live->session)
        keep_as_previous(live);
    g_clear_pointer(&live->session, session_free);
    live->is_started = false;
}

void live_study_clear(LiveStudy *live)
{
    g_clear_pointer(&live->session, session_free);
    g_clear_pointer(&live->previous, result_unref);
    g_clear_error(&live->refusal);
}
