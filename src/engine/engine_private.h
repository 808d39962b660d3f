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

    pthread_mutex_t lock; /* guards what follows, and all entries and runs */
    Cache cache;
    GPtrArray *runs;
    GData *data;
};
