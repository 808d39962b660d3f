#include "base/pool.h"

#include "base/memory.h"
#include "base/processors.h"
#include "base/thread.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>

enum { LINGER_US = 100000 };

typedef struct Job {
    JobFunc *run;
    void *context;
    GList link;
} Job;

typedef struct Loop {
    LoopFunc *body;
    void *context;
    const atomic_bool *cancel;
    size_t count, next, running;
    GList link;
} Loop;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue jobs, loops;
    bool closing;
    bool has_leftovers; /* the last job is over, and the memory that it freed is still kept */
    size_t thread_count, ready_count, busy_count;
    pthread_t threads[POOL_MAX_THREADS];
};

static bool has_turns_left(const Loop *loop)
{
    return loop->next < loop->count && !(loop->cancel && *loop->cancel);
}

/* Called and left with the lock held, like the two functions below. */
static void take_turn(Pool *pool, Loop *loop)
{
    const size_t index = loop->next++;
    loop->running++;
    pthread_mutex_unlock(&pool->lock);
    loop->body(loop->context, index);
    pthread_mutex_lock(&pool->lock);
    if (--loop->running == 0 && !has_turns_left(loop))
        pthread_cond_broadcast(&pool->changed);
}

/* The oldest loop goes first, so that the first answer comes soonest. */
static bool help_once(Pool *pool)
{
    if (pool->thread_count == 1)
        return false;
    for (GList *link = pool->loops.head; link; link = link->next) {
        if (has_turns_left(link->data)) {
            take_turn(pool, link->data);
            return true;
        }
    }
    return false;
}

static bool run_one_job(Pool *pool)
{
    const GList *link = g_queue_pop_head_link(&pool->jobs);
    if (!link)
        return false;
    Job *job = link->data;
    pool->busy_count++;
    pool->has_leftovers = false;
    pthread_mutex_unlock(&pool->lock);
    job->run(job->context);
    g_free(job);
    pthread_mutex_lock(&pool->lock);
    pool->has_leftovers = --pool->busy_count == 0;
    return true;
}

/* Waits for a change. If none comes soon, no more work is about to use the freed memory. */
static void rest(Pool *pool)
{
    if (!pool->has_leftovers) {
        pthread_cond_wait(&pool->changed, &pool->lock);
        return;
    }
    const int64_t until_us = g_get_real_time() + LINGER_US;
    const struct timespec until = {.tv_sec = until_us / G_USEC_PER_SEC,
                                   .tv_nsec = until_us % G_USEC_PER_SEC * 1000};
    if (pthread_cond_timedwait(&pool->changed, &pool->lock, &until) == 0 || !pool->has_leftovers)
        return;
    pool->has_leftovers = false;
    pthread_mutex_unlock(&pool->lock);
    memory_return_freed();
    pthread_mutex_lock(&pool->lock);
}

static void serve(void *context)
{
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    processors_confine_blas();
    pool->ready_count++;
    pthread_cond_broadcast(&pool->changed);
    for (;;) {
        if (help_once(pool) || run_one_job(pool))
            continue;
        if (pool->closing)
            break;
        rest(pool);
    }
    pthread_mutex_unlock(&pool->lock);
}

Pool *pool_new(size_t threads)
{
    gsl_set_error_handler_off();
    processors_confine_blas();
    /* GLib makes a lock for its first error, in a way that ThreadSanitizer takes for a race. */
    g_error_free(g_error_new_literal(EARMAP_ERROR, ERROR_CANCELLED, "first"));

    Pool *pool = g_new0(Pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    const size_t asked = threads ? threads : processors_available();
    const size_t wanted = processors_claim(MIN(asked, POOL_MAX_THREADS));

    pthread_mutex_lock(&pool->lock);
    while (pool->thread_count < wanted &&
           thread_start(&pool->threads[pool->thread_count], serve, pool))
        pool->thread_count++;
    while (pool->ready_count < pool->thread_count)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (pool->thread_count == 0)
        g_error("failed to allocate a worker thread");
    return pool;
}

void pool_free(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

size_t pool_thread_count(const Pool *pool)
{
    return pool->thread_count;
}

void pool_submit(Pool *pool, JobFunc *job, void *const *contexts, size_t count)
{
    pthread_mutex_lock(&pool->lock);
    while (count-- > 0) {
        Job *queued = g_new(Job, 1);
        *queued = (Job){.run = job, .context = contexts[count], .link = {.data = queued}};
        g_queue_push_head_link(&pool->jobs, &queued->link);
    }
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct AwaitedJob {
    Pool *pool;
    JobFunc *run;
    void *context;
    pthread_cond_t finished;
    bool is_finished;
} AwaitedJob;

static void run_awaited(void *context)
{
    AwaitedJob *awaited = context;
    Pool *pool = awaited->pool;
    awaited->run(awaited->context);
    pthread_mutex_lock(&pool->lock);
    awaited->is_finished = true;
    pthread_cond_signal(&awaited->finished);
    pthread_mutex_unlock(&pool->lock);
}

void pool_call(Pool *pool, JobFunc *job, void *context)
{
    AwaitedJob awaited = {.pool = pool, .run = job, .context = context};
    pthread_cond_init(&awaited.finished, NULL);
    pool_submit(pool, run_awaited, (void *[]){&awaited}, 1);
    pthread_mutex_lock(&pool->lock);
    while (!awaited.is_finished)
        pthread_cond_wait(&awaited.finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&awaited.finished);
}

void pool_for(Pool *pool, size_t count, LoopFunc *body, void *context, const atomic_bool *cancel)
{
    Loop loop = {.body = body, .context = context, .cancel = cancel, .count = count};
    loop.link.data = &loop;
    pthread_mutex_lock(&pool->lock);
    g_queue_push_tail_link(&pool->loops, &loop.link);
    pthread_cond_broadcast(&pool->changed);
    while (has_turns_left(&loop))
        take_turn(pool, &loop);
    while (loop.running > 0)
        pthread_cond_wait(&pool->changed, &pool->lock);
    g_queue_unlink(&pool->loops, &loop.link);
    pthread_mutex_unlock(&pool->lock);
}

void pool_help_until(Pool *pool, bool (*is_ready)(void *context), void *context)
{
    pthread_mutex_lock(&pool->lock);
    while (!is_ready(context)) {
        if (!help_once(pool))
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

void pool_wake(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}
