/* The run of study 1 that follows the explorer's settings, and the results before it. */
#pragma once

#include "study/result.h"

typedef struct StudySession {
    Run *run;
    StudyResult *result;
    StudyResult *previous; /* for other settings, or NULL */
    bool previous_is_whole;
    bool is_over; /* the result is all that the run will give */
    int64_t started_us, elapsed_us;
    double first_fraction;
} StudySession;

/* Moves on to new settings, or resumes the same ones. Changes nothing if they are refused. */
bool study_session_start(StudySession *session, Engine *engine, const Settings *settings,
                         GError **error);

/* Takes in what has finished since the last call. */
void study_session_update(StudySession *session, const Dataset *dataset);

/* NAN until there is something to go by. */
double study_session_seconds_left(const StudySession *session);

void study_session_clear(StudySession *session);
