/* One run of an experiment, from the settings to a saved result. The screen and the commands both
 * go through this. */
#pragma once

#include "engine/task.h"
#include "experiment/preview.h"

typedef struct Session {
    Experiment experiment;
    Run *run;              /* with no requests if the result was found in the store */
    Result *result;        /* the figures so far */
    bool *is_taken;        /* into it, for each request */
    StudyPreview *preview; /* or NULL */
    GError *shortage;      /* why it cannot be computed here, though it may be stored; or NULL */
    bool was_saved_before;
    bool is_over;     /* the result is all that the run will give */
    bool is_reported; /* for the owner to set, once it has told the user so */

    /* Why external methods failed, each a text of several lines. The result's settings no longer
     * name those methods. */
    GPtrArray *failures;

    Task *finder; /* while it looks in the store */
    Task *saver;
    int64_t started_us, elapsed_us;
} Session;

/* NULL if the settings are refused. */
Session *session_start(Engine *engine, const Study *study, Settings settings, bool uses_store,
                       GError **error);

/* The same with a preview, if its first figures would be slow to come. It does not wait for the
 * store: an update may replace the run and the result by what is found there. If nothing is,
 * and the study does not fit in memory, the run fails with that refusal. */
Session *session_start_watched(Engine *engine, const Study *study, Settings settings,
                               bool uses_store, GError **error);

/* Takes in what has finished since the last call. Once all has, a task stores the result. */
void session_update(Session *session);

/* A finished run is still stored. */
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Whether it is over and any storing is too. The engine signals when that ends. */
bool session_is_settled(const Session *session);

/* Once settled: why it could not be stored, or NULL. */
const GError *session_save_error(const Session *session);
