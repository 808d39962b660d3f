/* Undoing and redoing changes of settings. Their figures come back from the engine's cache. */
#pragma once

#include "tui/view.h"

/* All zeros is empty. */
typedef struct History {
    GSList *undoable, *redoable; /* the latest first */
    bool is_travelling;          /* so that undoing is not noted as a change */
} History;

/* A view's settings have changed. */
void history_note(History *history, size_t view, Settings before, Settings after);
void history_clear(History *history);

/* The actions. */
void history_undo(App *app, void *state, int key);
void history_redo(App *app, void *state, int key);
