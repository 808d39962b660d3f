/* The tasks whose end the explorer acts on. */
#pragma once

#include "engine/task.h"
#include "tui/view.h"

typedef struct TaskKind {
    TaskFunc *work; /* it is cancelled when the program ends */

    /* One of these follows on the drawing thread, unless the program is ending. Both are optional.
     * Without `failed`, the user is told the error, after `failure` if there is one. */
    void (*finish)(App *app, void *data);
    void (*failed)(App *app, void *data, const GError *error);
    const char *failure;

    GDestroyNotify free; /* optional */

    /* Optional, such as "Writing the predictions". The screen then shows it with the progress, and
     * Esc cancels the task. */
    const char *activity;

    bool only_reads; /* so the program need not wait for it to stop */
} TaskKind;

/* Takes the data. The views' states may be freed while the task still works on it. */
void app_start_task(App *app, const TaskKind *kind, void *data);

/* Whether one of this kind has been started and not yet finished. */
bool app_has_task(const App *app, const TaskKind *kind);

/* Cancels those of this kind, and does not finish them. */
void app_drop_tasks(App *app, const TaskKind *kind);

/* Finishes those that are done, and obeys an order to cancel. */
void app_tasks_update(App *app);

/* A new line on the first that has an activity; NULL if none has. */
char *app_tasks_progress(const App *app);

void app_tasks_clear(App *app);
