/* What the You view knows of its listener, and computes for them in the background. */
#pragma once

#include "datasets/audio/measured.h"
#include "experiment/personal.h"
#include "tui/view.h"

typedef struct YouWork {
    Anthropometry measures;
    char *path;        /* of the measurements, or NULL */
    unsigned readings; /* how often any were asked for */
    Settings settings; /* with the databases that train */
    bool is_prepared;  /* `personal` or `refusal` is for all of the above */
    Personal personal;
    GError *refusal;
    Run *reading, *prediction, *trials, *writing;
} YouWork;

void you_work_clear(YouWork *work);

/* Starts or stops its runs, and tells the user of those that end. */
void you_work_update(App *app, YouWork *work, bool is_shown);

/* Starts to read measurements anew. NULL forgets them. */
void you_work_load(YouWork *work, const char *path);

/* NULL until they are read. */
const Examination *you_work_examination(const YouWork *work);
const Head *you_work_population_mean(const YouWork *work);

/* The mean and then the listener, on the grid at one level; NULL until they are ready, or with no
 * grid. */
const Heads *you_work_heads(const YouWork *work);

/* The run that is being waited for, or NULL. */
const Run *you_work_awaited(const YouWork *work);

/* A new line of text. */
char *you_work_outlook(const App *app, const YouWork *work);

/* Starts to write the file for headphones, or for HeSuVi if the name ends in .wav. */
bool you_work_write(App *app, YouWork *work, const char *path, GError **error);
