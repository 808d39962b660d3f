/* What the You view knows of its listener, and computes for them in the background. */
#pragma once

#include "datasets/audio/measured.h"
#include "experiment/personal.h"
#include "tui/listening_test.h"
#include "tui/view.h"

typedef struct YouWork {
    Anthropometry anthropometry;
    char *path;         /* of the measured directions, or NULL */
    Measured *measured; /* NULL until they are read */
    Settings settings;  /* with the databases that train */
    bool is_prepared;   /* `personal` or `refusal` is for all of the above */
    Personal personal;
    GError *refusal;
    Run *prediction, *trials;
    Listening *listening; /* with its test, once one has begun */
    ListeningTest *test;
} YouWork;

void you_work_clear(YouWork *work);

/* Starts or stops its runs. */
void you_work_update(App *app, YouWork *work, bool is_shown);

static inline bool you_work_predicts(const YouWork *work)
{
    return work->is_prepared && !work->refusal;
}

/* These start tasks, which tell the user how they end. A NULL path forgets the measured directions.
 */
void you_work_load_measured(App *app, YouWork *work, const char *path);
void you_work_load_anthropometry(App *app, YouWork *work, const char *path);

/* The file for headphones, or for HeSuVi if the name ends in .wav. */
bool you_work_write(App *app, YouWork *work, const char *path, GError **error);

/* A listening test of the prediction against the mean, in place of any earlier one. */
bool you_work_begin_test(App *app, YouWork *work, GError **error);

/* The mean and then the listener, on the grid at one level; NULL until they are ready, or with no
 * grid. */
const Heads *you_work_heads(const YouWork *work);

/* A new line of text. */
char *you_work_outlook(const App *app, const YouWork *work);
