/* A study that follows some settings as they change, and remembers the figures before. */
#pragma once

#include "experiment/session.h"

typedef struct LiveStudy {
    const Study *study;
    bool uses_store;
    Session *session; /* NULL until it has started */
    Result *previous; /* for other settings, or NULL */
} LiveStudy;

/* Moves on to new settings, or resumes the same ones. Changes nothing if they are refused. */
bool live_study_start(LiveStudy *live, Engine *engine, Settings settings, GError **error);

/* Ends the session, whose figures become the previous ones. */
void live_study_stop(LiveStudy *live);

void live_study_clear(LiveStudy *live);
