/* One run of either study, from the settings to a saved record. The screen and the commands both
 * go through this. */
#pragma once

#include "engine/run.h"
#include "report/record.h"

typedef struct Session {
    Engine *engine;
    Purpose purpose;
    Run *run;       /* with no jobs if the record was found in the store */
    Record *record; /* the figures so far */
    bool was_saved_before;
    bool is_over;       /* the record is all that the run will give */
    bool is_reported;   /* for the owner to set, once it has told the user so */
    GError *save_error; /* set if it finished and could not be stored */
    int64_t started_us, elapsed_us;
    double first_fraction;
} Session;

/* NULL if the settings are refused. */
Session *session_start(Engine *engine, const Settings *settings, Purpose purpose, bool uses_store,
                       GError **error);

/* Takes in what has finished since the last call, and stores the record once all has. */
void session_update(Session *session);

/* Stores the record first, if the run has finished. */
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* NAN until there is something to go by. */
double session_seconds_left(const Session *session);
