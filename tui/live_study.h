/* A study that follows some settings as they change, and remembers the figures before. */
#pragma once

#include "experiment/session.h"
#include "tui/view.h"

typedef struct LiveStudy {
    const Study *study;
    bool uses_store;
    Session *session; /* NULL until it has started */
    Result *previous; /* for other settings, or NULL */
    GError *refusal;  /* why it has no session, or NULL */
    bool is_started;  /* since it was last wanted */
} LiveStudy;

/* Moves on to new settings, or resumes the same ones. Changes nothing if they are refused. */
bool live_study_start(LiveStudy *live, Engine *engine, Settings settings, GError **error);

/* In each update. It runs only while it is wanted, and obeys the user's order. */
void live_study_follow(LiveStudy *live, App *app, Settings settings, bool is_wanted);

/* Holds a saved result in place of a run. Its experiment is for the caller to prepare. */
void live_study_of_saved(LiveStudy *live, Engine *engine, const Result *result);

/* Ends the session, whose figures become the previous ones. */
void live_study_stop(LiveStudy *live);

void live_study_clear(LiveStudy *live);
