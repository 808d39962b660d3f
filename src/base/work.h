/* What a long computation is given: threads to share it with, a flag that cancels it, and an ear
 * for its progress. Every field may be NULL. How work is cut up never depends on the threads, so
 * neither do results. */
#pragma once

#include "base/error.h"
#include "base/pool.h"

typedef struct Progress {
    const char *phase; /* a literal that starts a phase, or NULL to go on with the current one */
    double fraction;   /* of the phase, from 0 to 1 */
    size_t step;       /* from 1, in a phase of unknown length; it then reports the errors below */
    double training_error, validation_error;
} Progress;

typedef struct Work {
    Pool *pool;
    const atomic_bool *cancel;
    void (*report)(void *listener, const Progress *progress); /* called from any thread */
    void *listener;
} Work;

bool work_is_cancelled(const Work *work);

/* False, with ERROR_CANCELLED, once the work is cancelled. */
bool work_continues(const Work *work, GError **error);

void work_report(const Work *work, const Progress *progress);
void work_begin(const Work *work, const char *phase);

/* A parallel loop that reports its progress. Fails only if cancelled. */
bool work_for(const Work *work, size_t count, LoopFunc *body, void *context, GError **error);

/* The same over `count` items in ranges of at most `chunk`. */
typedef void RangeFunc(void *context, size_t first, size_t end);
bool work_for_ranges(const Work *work, size_t count, size_t chunk, RangeFunc *body, void *context,
                     GError **error);

/* The same where a call may fail. The error is that of the lowest index that does. */
typedef bool TryFunc(void *context, size_t index, GError **error);
bool work_try_each(const Work *work, size_t count, TryFunc *body, void *context, GError **error);

/* `work` without its listener, for loops that are a small part of a phase. */
Work work_quietly(const Work *work);
