#include "engine/task.h"

#include "base/processors.h"
#include "base/thread.h"
#include "engine/engine_private.h"

struct Task {
    Engine *engine;
    TaskFunc *func;
    void *data;
    GDestroyNotify free_data;
    GError *error;
    _Atomic double fraction;
    atomic_bool cancel, is_done;
    bool is_owed;       /* it counts among the engine's owed tasks, whose lock guards this */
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

static void stop_owing(Task *task)
{
    pthread_mutex_lock(&task->engine->lock);
    task->engine->owed_count -= task->is_owed;
    task->is_owed = false;
    pthread_cond_broadcast(&task->engine->changed);
    pthread_mutex_unlock(&task->engine->lock);
}

static void carry_out(void *context)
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
    stop_owing(task);
    task_detach(task);
    engine_signal(engine);

    /* The engine may be freed as soon as this lock is given up. */
    pthread_mutex_lock(&engine->lock);
    engine->job_count--;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

Task *task_start(Engine *engine, TaskFunc *func, void *data, GDestroyNotify free_data)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.engine = engine,
                   .func = func,
                   .data = data,
                   .free_data = free_data,
                   .is_owed = true,
                   .holders = 2};
    pthread_mutex_lock(&engine->lock);
    engine->owed_count++;
    engine->job_count++;
    pthread_mutex_unlock(&engine->lock);
    pthread_t thread;
    if (!thread_start(&thread, carry_out, task))
        g_error("failed to allocate a thread");
    pthread_detach(thread);
    return task;
}

bool task_is_done(const Task *task)
{
    return task->is_done;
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
    stop_owing(task);
    task_detach(task);
}
