#include "tui/track.h"

/* Settings that were only passed through do not displace a finished result. */
static void keep_as_previous(Track *track)
{
    Session *session = track->session;
    run_cancel(session->run);
    session_update(session);
    const bool is_whole = run_state(session->run) == RUN_FINISHED;
    if (!is_whole && (track->previous_is_whole || run_fraction(session->run) == 0))
        return;
    g_clear_pointer(&track->previous, record_free);
    track->previous = g_steal_pointer(&session->record);
    track->previous_is_whole = is_whole;
}

bool track_start(Track *track, Engine *engine, const Settings *settings, GError **error)
{
    Session *session = session_start(engine, settings, track->purpose, track->uses_store, error);
    if (!session)
        return false;
    if (track->session &&
        !settings_equal(settings, run_settings(track->session->run), track->purpose))
        keep_as_previous(track);
    g_clear_pointer(&track->session, session_free);
    track->session = session;
    return true;
}

void track_clear(Track *track)
{
    g_clear_pointer(&track->session, session_free);
    g_clear_pointer(&track->previous, record_free);
}
