#include "engine/task.h"

#include "base/processors.h"
#include "engine/engine_private.h"

#include <signal.h>

struct Task {
    Engine *engine;
    TaskFunc *func;
    void *data;
    GDestroyNotify free_data;
    GError *error;
    _Atomic double fraction;
    atomic_bool cancel, is_done;
    atomic_int holders; /* its owner and its thread */
};

static void note_progress(void *listener, const Progress *progress)
{
    Task *task = listener;
    task->fraction = progress->fraction;
    engine_signal(task->engine);
}

void task_detach(Task *task)
{
    if (--task->holders > 0)
        return;
    if (task->free_data)
        task->free_data(task->data);
    g_clear_error(&task->error);
    g_free(task);
}

static void *carry_out(void *context)
{
    Task *task = context;
    Engine *engine = task->engine;
    const Work work = {
        .pool = engine->pool, .cancel = &task->cancel, .report = note_progress, .listener = task};
    processors_confine_blas();
    if (!task->func(task->data, &work, &task->error) && !task->error &&
        work_continues(&work, &task->error))
        g_set_error(&task->error, EARMAP_ERROR, ERROR_DATA, "a task " SILENT_FAILURE);
    task->is_done = true;
    task_detach(task);
    engine_signal(engine);

    /* The engine may be freed as soon as this lock is given up. */
    pthread_mutex_lock(&engine->lock);
    engine->task_count--;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

Task *task_start(Engine *engine, TaskFunc *func, void *data, GDestroyNotify free_data)
{
    Task *task = g_new(Task, 1);
    *task =
        (Task){.engine = engine, .func = func, .data = data, .free_data = free_data, .holders = 2};
    pthread_mutex_lock(&engine->lock);
    engine->task_count++;
    pthread_mutex_unlock(&engine->lock);

    /* The thread inherits this mask, which leaves all signals but its own faults to the main one.
     */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    sigdelset(&blocked, SIGTRAP);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    if (pthread_create(&thread, NULL, carry_out, task) != 0)
        g_error("failed to allocate a thread");
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return task;
}

bool task_is_done(const Task *task)
{
    return task->is_done;
}

void task_wait(const Task *task)
{
    pthread_mutex_lock(&task->engine->lock);
    while (!task->is_done)
        pthread_cond_wait(&task->engine->changed, &task->engine->lock);
    pthread_mutex_unlock(&task->engine->lock);
}

double task_fraction(const Task *task)
{
    return task->fraction;
}

void *task_data(const Task *task)
{
    return task->data;
}

const GError *task_error(const Task *task)
{
    return task->is_done ? task->error : NULL;
}

void task_cancel(Task *task)
{
    task->cancel = true;
    engine_wake_waiters(task->engine);
    pool_wake(task->engine->pool);
}

void task_free(Task *task)
{
    task_cancel(task);
    task_detach(task);
}
