/* Worker threads that run jobs and help with each other's loops. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { POOL_MAX_THREADS = 64 };

typedef struct Pool Pool;
typedef void JobFunc(void *context);
typedef void LoopFunc(void *context, size_t index);

/* Also prepares GSL and OpenBLAS for use from workers. `threads` of 0 means one for each processor
 * that we may use. There are fewer if OpenBLAS or a limit on address space allows no more. A pool
 * of one worker shares no loops, so that it computes on one thread at a time. */
Pool *pool_new(size_t threads);

/* Finishes the queued jobs first. */
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

size_t pool_thread_count(const Pool *pool);

/* Queues the job once for each context: in their order, and ahead of all that was
 * queued before. */
void pool_submit(Pool *pool, JobFunc *job, void *const *contexts, size_t count);

/* Runs a job on a worker and waits for it. Not for use from a worker. */
void pool_call(Pool *pool, JobFunc *job, void *context);

/* Calls body(context, i) for each i below `count`, on this thread and on any idle worker, and
 * returns when all calls have. Once *cancel is set, no more calls begin. A body never waits. */
void pool_for(Pool *pool, size_t count, LoopFunc *body, void *context, const atomic_bool *cancel);

/* Helps with open loops until is_ready(context). That may only read atomics, and whoever changes
 * them calls pool_wake. */
void pool_help_until(Pool *pool, bool (*is_ready)(void *context), void *context);
void pool_wake(Pool *pool);
