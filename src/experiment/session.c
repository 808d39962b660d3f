#include "experiment/session.h"

#include "experiment/result_trim.h"
#include "experiment/saved_run.h"
#include "experiment/sources.h"
#include "experiment/store.h"

/* What a task has that looks in the store, or writes to it. */
typedef struct StoreVisit {
    Experiment experiment;
    Result *result; /* to save, or what was found */

} StoreVisit;

static void visit_free(void *data)
{
    StoreVisit *visit = data;
    g_clear_pointer(&visit->result, result_unref);

    g_free(visit);
}

static bool save(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    const StoreVisit *visit = data;
    if (!sources_are_unchanged(visit->experiment.cohort))
        return fail(error, ERROR_DATA, "a data file has changed since earmap started");
    return store_save(visit->result, error);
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
    const StoreVisit visit = {.experiment = session->experiment, .result = result_ref(result)};
    session->saver =
        task_start(session->experiment.engine, save, g_memdup2(&visit, sizeof visit), visit_free);
}

static bool find_saved(void *data, G_GNUC_UNUSED const Work *work, G_GNUC_UNUSED GError **error)
{
    StoreVisit *visit = data;
    visit->result = store_find(&visit->experiment);
    return true;
}

static void take_saved(Session *session)
{
    g_autoptr(Task) finder = g_steal_pointer(&session->finder);
    StoreVisit *visit = task_data(finder);
    if (!visit->result) {
        if (session->shortage)
            run_refuse(session->run, session->shortage);
        return;
    }
    run_free(session->run);
    result_unref(session->result);
    g_clear_pointer(&session->preview, preview_free);
    session->run = run_start(session->experiment.engine, NULL, 0);
    session->result = g_steal_pointer(&visit->result);
    session->was_saved_before = session->is_over = true;
}

static void note_failure(Session *session, const Method *method, const char *cause)
{
    g_ptr_array_add(session->failures,
                    g_strdup_printf("%s failed: %s", method->choice.name, cause));
    result_drop_method(session->result, method);
}

static void note_failures(Session *session, bool is_finished)
{
    Result *result = session->result;
    g_autoptr(GPtrArray) methods = external_methods(result->settings, result->study->gives);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        const GError *failure = run_failure(session->run, method->external);
        const Row row = {method->choice.name, result->counts.values[0]};
        if (failure)
            note_failure(session, method, failure->message);
        else if (is_finished && !result_find(result, row, METRIC_SD))
            note_failure(session, method, "it has no subject of the folds that are run");
    }
}

/* Figures of a method that has failed may still come from its other folds. */
static void pass_over_failed(Session *session)
{
    const char *optional = NULL;
    for (size_t i = 0; i < run_length(session->run); i++) {
        const Request *request = run_request(session->run, i);
        optional = request->follows ? optional : request->optional;
        session->is_taken[i] |= optional && run_failure(session->run, optional);
    }
}

static Session *start(Engine *engine, const Study *study, Settings settings, bool uses_store,
                      bool is_watched, GError **error)
{
    Experiment experiment;
    if (!experiment_prepare(&experiment, engine, study, settings, error))
        return NULL;
    /* A study too large to compute here may still be stored. */
    g_autoptr(GError) shortage = NULL;
    const bool fits = experiment_check_memory(&experiment, &shortage);
    const bool looks_later = uses_store && is_watched;
    Result *saved = uses_store && !looks_later ? store_find(&experiment) : NULL;
    if (!saved && !fits && !looks_later) {
        g_propagate_error(error, g_steal_pointer(&shortage));
        return NULL;
    }
    g_autoptr(GArray) requests = requests_new();
    StudyPreview *preview = is_watched && fits ? preview_new(&experiment, requests) : NULL;
    if (!saved)
        experiment_add_requests(&experiment, true, requests);
    const Request *wanted = (const void *)requests->data;
    Session *session = g_new(Session, 1);
    *session = (Session){.experiment = experiment,
                         .run = fits ? run_start(engine, wanted, requests->len)
                                     : run_hold(engine, wanted, requests->len),
                         .result = saved ? saved : result_for(&experiment),
                         .is_taken = g_new0(bool, requests->len),
                         .preview = preview,
                         .shortage = g_steal_pointer(&shortage),
                         .failures = g_ptr_array_new_with_free_func(g_free),
                         .was_saved_before = saved,
                         .is_over = saved,
                         .started_us = g_get_monotonic_time()};

    if (looks_later) {
        const StoreVisit visit = {.experiment = experiment};
        session->finder =
            task_start(engine, find_saved, g_memdup2(&visit, sizeof visit), visit_free);
    }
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
    if (session->finder && task_is_done(session->finder))
        take_saved(session);
    if (session->is_over)
        return;
    const RunState state = session->finder ? RUN_BUSY : run_state(session->run);
    session->is_over = state != RUN_BUSY;
    session->elapsed_us = g_get_monotonic_time() - session->started_us;
    if (session->failures->len > 0)
        pass_over_failed(session);
    StudyPreview *preview = session->preview;
    const size_t first = preview ? preview->request_count : 0;
    if (preview)
        result_take(preview->result, &preview->experiment, session->run, 0, first,
                    session->is_taken);
    result_take(session->result, &session->experiment, session->run, first,
                run_length(session->run), session->is_taken);
    if (!session->finder)
        note_failures(session, state == RUN_FINISHED);
    if (state != RUN_FINISHED)
        return;
    result_keep_shared_subjects(session->result);
    if (session->result->subject_names->len > 0)
        start_saving(session);
}

void session_free(Session *session)
{
    if (session->finder && task_is_done(session->finder))
        take_saved(session);
    g_clear_pointer(&session->finder, task_free);
    if (run_state(session->run) == RUN_FINISHED)
        session_update(session);
    run_free(session->run);
    result_unref(session->result);
    g_clear_pointer(&session->saver, task_detach);
    g_clear_pointer(&session->preview, preview_free);
    g_ptr_array_unref(session->failures);
    g_clear_error(&session->shortage);
    g_free(session->is_taken);
    g_free(session);
}

bool session_is_settled(const Session *session)
{
    return session->is_over && (!session->saver || task_is_done(session->saver));
}

const GError *session_save_error(const Session *session)
{
    return session->saver ? task_error(session->saver) : NULL;
}
