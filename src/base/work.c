#include "base/work.h"

bool work_is_cancelled(const Work *work)
{
    return work->cancel && *work->cancel;
}

bool work_continues(const Work *work, GError **error)
{
    return !work_is_cancelled(work) || fail(error, ERROR_CANCELLED, "cancelled");
}

void work_report(const Work *work, const Progress *progress)
{
    if (work->report)
        work->report(work->listener, progress);
}

void work_begin(const Work *work, const char *phase)
{
    work_report(work, &(Progress){.phase = phase});
}

Work work_quietly(const Work *work)
{
    return (Work){.pool = work->pool, .cancel = work->cancel};
}

typedef struct ReportingLoop {
    const Work *work;
    LoopFunc *body;
    void *context;
    size_t count;
    atomic_size_t finished;
} ReportingLoop;

static void run_and_report(void *context, size_t index)
{
    ReportingLoop *loop = context;
    loop->body(loop->context, index);
    const size_t finished = ++loop->finished;
    if (finished * 100 / loop->count != (finished - 1) * 100 / loop->count)
        work_report(loop->work, &(Progress){.fraction = (double)finished / (double)loop->count});
}

bool work_for(const Work *work, size_t count, LoopFunc *body, void *context, GError **error)
{
    ReportingLoop loop = {.work = work, .body = body, .context = context, .count = count};
    if (work->pool) {
        pool_for(work->pool, count, run_and_report, &loop, work->cancel);
    } else {
        for (size_t i = 0; i < count && !work_is_cancelled(work); i++)
            run_and_report(&loop, i);
    }
    return work_continues(work, error);
}

typedef struct RangeLoop {
    RangeFunc *body;
    void *context;
    size_t count, chunk;
} RangeLoop;

static void run_range(void *context, size_t index)
{
    const RangeLoop *loop = context;
    loop->body(loop->context, index * loop->chunk, MIN((index + 1) * loop->chunk, loop->count));
}

bool work_for_ranges(const Work *work, size_t count, size_t chunk, RangeFunc *body, void *context,
                     GError **error)
{
    RangeLoop loop = {body, context, count, chunk};
    return work_for(work, (count + chunk - 1) / chunk, run_range, &loop, error);
}

typedef struct TryLoop {
    TryFunc *body;
    void *context;
    GError **errors;
    atomic_size_t failed_at;
} TryLoop;

static void try_one(void *context, size_t index)
{
    TryLoop *loop = context;
    if (index < loop->failed_at && !loop->body(loop->context, index, &loop->errors[index]))
        loop->failed_at = index;
}

bool work_try_each(const Work *work, size_t count, TryFunc *body, void *context, GError **error)
{
    g_autofree GError **errors = g_new0(GError *, count);
    TryLoop loop = {body, context, errors, SIZE_MAX};
    bool succeeded = work_for(work, count, try_one, &loop, error);
    for (size_t i = 0; i < count; i++) {
        if (errors[i] && succeeded) {
            g_propagate_error(error, g_steal_pointer(&errors[i]));
            succeeded = false;
        }
        g_clear_error(&errors[i]);
    }
    return succeeded;
}
