/* Background work with side effects, such as reading or writing files. All other background work is
 * a run. A task has a thread of its own, since the workers may all be busy for minutes. Nothing of
 * it is cached. If it needs a stage's value, it starts a run and calls run_await. */
#pragma once

#include "engine/engine.h"

typedef struct Task Task;

/* `work` has the engine's workers, the task's cancel flag, and takes its progress. */
typedef bool TaskFunc(void *data, const Work *work, GError **error);

/* Takes `data`, which only `func` may touch until the task is done. `free_data` may be NULL, and is
 * called on any thread. The engine signals when the task makes progress, and when it is done. */
Task *task_start(Engine *engine, TaskFunc *func, void *data, GDestroyNotify free_data);

bool task_is_done(const Task *task);

/* The fraction that it last reported. */
double task_fraction(const Task *task);

/* Once it is done: its data, and why it failed or NULL. */
void *task_data(const Task *task);
const GError *task_error(const Task *task);

/* Asks it to stop. */
void task_cancel(Task *task);

/* Cancels it and lets go of it, without waiting. The program may end before it has stopped. */
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* Lets go of it, and it runs to its end. The program waits for that before it ends. */
void task_detach(Task *task);
