#include "base/pool.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

typedef struct Task {
    TaskFunc *run;
    void *context;
    GList link;
} Task;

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
    GQueue tasks, loops;
    bool closing;
    size_t thread_count;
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
    for (GList *link = pool->loops.head; link; link = link->next) {
        if (has_turns_left(link->data)) {
            take_turn(pool, link->data);
            return true;
        }
    }
    return false;
}

static bool run_one_task(Pool *pool)
{
    const GList *link = g_queue_pop_head_link(&pool->tasks);
    if (!link)
        return false;
    Task *task = link->data;
    pthread_mutex_unlock(&pool->lock);
    task->run(task->context);
    g_free(task);
    pthread_mutex_lock(&pool->lock);
    return true;
}

static void *serve(void *context)
{
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    for (;;) {
        if (help_once(pool) || run_one_task(pool))
            continue;
        if (pool->closing)
            break;
        pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_new(size_t threads)
{
    gsl_set_error_handler_off();
    openblas_set_num_threads(1);

    Pool *pool = g_new0(Pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    const size_t wanted = MIN(threads ? threads : g_get_num_processors(), POOL_MAX_THREADS);

    /* Workers inherit this mask, which leaves signals to the main thread. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    while (pool->thread_count < wanted &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0)
        pool->thread_count++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (pool->thread_count == 0)
        g_error("cannot start a worker thread");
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

void pool_submit(Pool *pool, TaskFunc *task, void *const *contexts, size_t count)
{
    pthread_mutex_lock(&pool->lock);
    while (count-- > 0) {
        Task *queued = g_new(Task, 1);
        *queued = (Task){task, contexts[count], {.data = queued}};
        g_queue_push_head_link(&pool->tasks, &queued->link);
    }
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct Call {
    TaskFunc *task;
    void *context;
    sem_t done;
} Call;

static void run_call(void *context)
{
    Call *call = context;
    call->task(call->context);
    sem_post(&call->done);
}

void pool_call(Pool *pool, TaskFunc *task, void *context)
{
    Call call = {.task = task, .context = context};
    sem_init(&call.done, 0, 0);
    pool_submit(pool, run_call, (void *[]){&call}, 1);
    while (sem_wait(&call.done) != 0)
        continue;
    sem_destroy(&call.done);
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
