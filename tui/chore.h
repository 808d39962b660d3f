/* Reading and writing files for the screen, each time on a thread of its own: the drawing thread
 * must not wait, and the workers may all be busy for minutes. */
#pragma once

#include "tui/view.h"

typedef struct ChoreKind {
    /* On its own thread. *cancel is set when the program is ending. */
    void (*work)(void *data, const atomic_bool *cancel, GError **error);

    /* Afterwards on the drawing thread, with any error, unless the program is ending. */
    void (*finish)(App *app, void *data, const GError *error);

    GDestroyNotify free; /* optional */
} ChoreKind;

/* Takes the data. */
void chore_start(App *app, const ChoreKind *kind, void *data);

bool chore_is_running(const App *app, const ChoreKind *kind);

/* Finishes those whose work is done. */
void chores_update(App *app);

/* Cancels all, and waits for them. */
void chores_clear(App *app);
