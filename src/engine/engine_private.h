/* Shared by the engine, its stages and its runs. */
#pragma once

#include "engine/cache.h"
#include "engine/engine.h"

#include <pthread.h>

struct Engine {
    Pool *pool;
    int wake_pipe[2];
    atomic_bool is_signalled;
    atomic_size_t reserved_bytes;
    CacheEntry *_Atomic exclusive; /* the exclusive stage that has its turn */

    pthread_mutex_t lock;   /* guards what follows, and all entries and runs */
    pthread_cond_t changed; /* a run has a new value or has stopped, or a job or task has ended */
    size_t job_count;       /* jobs and tasks that have not ended */
    size_t owed_count;      /* tasks among them that nobody has given up */

    Cache cache;
    GPtrArray *runs;
    GData *data;
    Pool *side_pool; /* for optional jobs, once there has been one */

    pthread_t observer; /* these are set once, by that thread */
    atomic_bool has_observer;
    HoldBack *holds_back;
    void *hold_context;
};

/* Broadcasts `changed`. It takes the lock. */
void engine_wake_waiters(Engine *engine);

#define SILENT_FAILURE "failed and gave no reason; this is a fault of earmap, so please report it"
