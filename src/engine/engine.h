/* The worker threads and the stage cache. The screen and the commands start their runs here. */
#pragma once

#include "engine/stage.h"

/* `threads` of 0 means one a core. Up to `spare_bytes` of values that no run needs are kept for
 * later ones. */
Engine *engine_new(size_t threads, size_t spare_bytes);

/* Waits for its tasks, and then for so long at most until no worker is busy. A cancelled stage may
 * be inside a library call that takes many seconds, and a program that is ending need not wait. */
bool engine_rests_within(Engine *engine, int patience_ms);

/* Free its runs and tasks first. Waits for the tasks to end, and for cancelled work to stop. */
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Takes data that never changes, and keeps it as long as the engine lives, so that a setting can
 * name it. If the name is taken, that is the same data, and the newcomer is freed. Returns what it
 * keeps. */
const void *engine_register(Engine *engine, const char *name, void *data, GDestroyNotify free_data);

/* NULL if it has none of that name. */
const void *engine_data(Engine *engine, const char *name);

Pool *engine_pool(const Engine *engine);

/* A descriptor that becomes readable when any run makes progress, until engine_acknowledge. */
int engine_descriptor(const Engine *engine);
void engine_acknowledge(Engine *engine);

/* Makes it readable; from any thread. */
void engine_signal(Engine *engine);

/* Blocks until it is, and acknowledges that. */
void engine_wait(Engine *engine);

/* What to keep between runs where settings change: 600 MB, or a quarter of the free memory. */
size_t engine_spare_bytes(void);
