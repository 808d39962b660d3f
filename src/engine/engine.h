/* The worker threads and the stage cache. The screen and the commands start their runs here. */
#pragma once

#include "engine/stage.h"

/* `threads` of 0 means one a core. Up to `spare_bytes` of values that no run needs are kept for
 * later ones. */
Engine *engine_new(size_t threads, size_t spare_bytes);

/* Waits for the tasks that were not given up, and then for so long at most until nothing is at
 * work. Cancelled work may be inside a library call of many seconds, and a program that is ending
 * need not wait for that. */
bool engine_rests_within(Engine *engine, int patience_ms);

/* Free its runs and tasks first. Waits for the tasks to end, and for cancelled work to stop. */
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Takes data that never changes, and keeps it until it is unregistered, so that a setting can
 * name it. If the name is taken, that is the same data, and the newcomer is freed. Returns what it
 * keeps. */
const void *engine_register(Engine *engine, const char *name, void *data, GDestroyNotify free_data);

/* NULL if it has none of that name. */
const void *engine_data(Engine *engine, const char *name);

/* Frees the data, and every value whose settings have its name anywhere in them. False if that must
 * wait, because a run still asks about it, or any work is under way. */
bool engine_unregister(Engine *engine, const char *name);

/* Drops every value whose key has this setting away from its default, so that later runs compute
 * them anew. Runs that hold one keep it. */
void engine_forget(Engine *engine, const Setting *setting);

/* The same for every value of one stage. */
void engine_forget_stage(Engine *engine, const Stage *stage);

Pool *engine_pool(const Engine *engine);

/* A descriptor that becomes readable when any run makes progress, until engine_acknowledge. */
int engine_descriptor(const Engine *engine);
void engine_acknowledge(Engine *engine);

/* Makes it readable; from any thread. */
void engine_signal(Engine *engine);

/* Blocks until it is, and acknowledges that. */
void engine_wait(Engine *engine);

/* From now on the calling thread sees each run as it was at the last call of this, or when the
 * thread itself started, cancelled or waited for it. So no run moves on between two of its
 * questions. Only one thread may call it: the one that draws. */
void engine_observe(Engine *engine);

/* For tests of the order of events. The observer asks before it takes in each new value or failure
 * of a run, and leaves that for a later call if the answer is true. */
typedef bool HoldBack(void *context);
void engine_hold_back(Engine *engine, HoldBack *holds_back, void *context);

/* What to keep between runs where settings change: 600 MB, or a quarter of the free memory. */
size_t engine_spare_bytes(void);
