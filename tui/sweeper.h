/* A sweep of one setting in the background, cell after cell. */
#pragma once

#include "experiment/session.h"
#include "tui/view.h"

typedef struct Sweeper {
    const Setting *setting; /* NULL if there is no sweep */
    GArray *cells;
    GPtrArray *results; /* of the cells that have finished */
    Session *session;   /* of the next, or NULL */
} Sweeper;

/* `text` is a setting's name and its values, and the other settings are the explorer's. */
bool sweeper_start(Sweeper *sweeper, App *app, const char *text, GError **error);
void sweeper_update(Sweeper *sweeper, App *app);
void sweeper_clear(Sweeper *sweeper);
