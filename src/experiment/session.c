#include "experiment/session.h"

#include "experiment/saved_run.h"
#include "experiment/sources.h"
#include "experiment/store.h"

/* It is shared with a worker by counting references. */
struct Saving {
    Engine *engine;
    const Cohort *cohort;
    Result *result;
    GError *error;
    atomic_bool is_done;
};

static void saving_clear(void *data)
{
    Saving *saving = data;
    result_unref(saving->result);
    g_clear_error(&saving->error);
}

static void save(void *context)
{
    Saving *saving = context;
    if (sources_are_unchanged(saving->cohort))
        store_save(saving->result, &saving->error);
    else
        g_set_error(&saving->error, EARMAP_ERROR, ERROR_DATA,
                    "a data file has changed since earmap started");
    saving->is_done = true;
    engine_signal(saving->engine);
    g_atomic_rc_box_release_full(saving, saving_clear);
}

static void start_saving(Session *session)
{
    Result *result = session->result;
    g_autoptr(GArray) times = run_times(session->run);
    const PhaseTime total = {"total", (double)session->elapsed_us / 1e6};
    g_array_append_vals(g_array_append_val(result->seconds, total), times->data, times->len);
    result->fingerprint = saved_run_fingerprint(&session->experiment);
    result->saved_at_us = g_get_real_time();
    result_condense_series(result);

    Saving *saving = session->saving = g_atomic_rc_box_new0(Saving);
    saving->engine = session->experiment.engine;
    saving->cohort = session->experiment.cohort;
    saving->result = result_ref(result);
    pool_submit(engine_pool(saving->engine), save, (void *[]){g_atomic_rc_box_acquire(saving)}, 1);
}

/* On a thread of its own, since the workers may all be busy for minutes. */
static void *find_saved(void *context)
{
    Session *session = context;
    Result *saved = store_find(&session->experiment);
    session->has_looked = true;
    engine_signal(session->experiment.engine);
    return saved;
}

static void take_saved(Session *session)
{
    Result *saved = g_thread_join(g_steal_pointer(&session->finder));
    if (!saved)
        return;
    run_free(session->run);
    result_unref(session->result);
    g_clear_pointer(&session->preview, preview_free);
    session->run = run_start(session->experiment.engine, NULL, 0);
    session->result = saved;
    session->was_saved_before = session->is_over = true;
}

static Session *start(Engine *engine, const Study *study, Settings settings, bool uses_store,
                      bool is_watched, GError **error)
{
    Experiment experiment;
    if (!experiment_prepare(&experiment, engine, study, settings, error))
        return NULL;
    /* A study too large to compute here may still be stored, so it is looked for at once. */
    g_autoptr(GError) shortage = NULL;
    const bool fits = experiment_check_memory(&experiment, &shortage);
    const bool looks_later = uses_store && is_watched && fits;
    Result *saved = uses_store && !looks_later ? store_find(&experiment) : NULL;
    if (!saved && !fits) {
        g_propagate_error(error, g_steal_pointer(&shortage));
        return NULL;
    }
    g_autoptr(GArray) requests = requests_new();
    StudyPreview *preview = is_watched && !saved ? preview_new(&experiment, requests) : NULL;
    if (!saved)
        experiment_add_requests(&experiment, true, requests);
    Session *session = g_new(Session, 1);
    *session = (Session){.experiment = experiment,
                         .run = run_start(engine, (const void *)requests->data, requests->len),
                         .result = saved ? saved : result_for(&experiment),
                         .is_taken = g_new0(bool, requests->len),
                         .preview = preview,
                         .was_saved_before = saved,
                         .is_over = saved,
                         .started_us = g_get_monotonic_time()};
    for (size_t i = 0; preview && i < preview->request_count; i++)
        session->is_taken[i] = true;
    if (looks_later)
        session->finder = g_thread_new("finder", find_saved, session);
    session_update(session);
    return session;
}

Session *session_start(Engine *engine, const Study *study, Settings settings, bool uses_store,
                       GError **error)
{
    return start(engine, study, settings, uses_store, false, error);
}

Session *session_start_watched(Engine *engine, const Study *study, Settings settings,
                               bool uses_store, GError **error)
{
    return start(engine, study, settings, uses_store, true, error);
}

void session_update(Session *session)
{
    if (session->finder && session->has_looked)
        take_saved(session);
    if (session->is_over)
        return;
    const RunState state = session->finder ? RUN_BUSY : run_state(session->run);
    session->is_over = state != RUN_BUSY;
    session->elapsed_us = g_get_monotonic_time() - session->started_us;
    result_take(session->result, &session->experiment, session->run, session->is_taken);
    if (session->preview)
        preview_update(session->preview, session->run);
    if (state == RUN_FINISHED)
        start_saving(session);
}

void session_free(Session *session)
{
    if (session->finder)
        take_saved(session);
    if (run_state(session->run) == RUN_FINISHED)
        session_update(session);
    run_free(session->run);
    result_unref(session->result);
    if (session->saving)
        g_atomic_rc_box_release_full(session->saving, saving_clear);
    g_clear_pointer(&session->preview, preview_free);
    g_free(session->is_taken);
    g_free(session);
}

bool session_is_settled(const Session *session)
{
    return session->is_over && (!session->saving || session->saving->is_done);
}

const GError *session_save_error(const Session *session)
{
    return session->saving ? session->saving->error : NULL;
}
