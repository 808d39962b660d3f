/* A study that follows some settings as they change, and remembers the figures before. */
#pragma once

#include "report/session.h"

typedef struct Track {
    Purpose purpose;
    bool uses_store;
    Session *session; /* NULL until it has started */
    Record *previous; /* for other settings, or NULL */
    bool previous_is_whole;
} Track;

/* Moves on to new settings, or resumes the same ones. Changes nothing if they are refused. */
bool track_start(Track *track, Engine *engine, const Settings *settings, GError **error);

void track_clear(Track *track);
