#include "engine/run.h"

#include "engine/engine_private.h"

#include <poll.h>

typedef struct Worker {
    Run *run;
    Job job;
    Entry entry; /* its inputs are the job's values so far */
} Worker;

struct Run {
    Engine *engine;
    Settings settings;
    size_t holders; /* the owner, and each job that is queued or under way */
    size_t stage_count;
    atomic_size_t stages_ready;
    atomic_bool cancel;
    GError *_Atomic error;
    GArray *times;
    size_t job_count;
    Worker workers[];
};

static size_t stage_count(const Job *job)
{
    size_t count = 0;
    while (count < JOB_MAX_STAGES && job->stages[count])
        count++;
    return count;
}

/* From here to run_start, the engine's lock is held unless a function takes it. */

static bool is_done(const Worker *worker)
{
    return worker->entry.inputs->len == stage_count(&worker->job);
}

static bool run_wants(const Run *run, const Key *key)
{
    for (size_t i = 0; i < run->job_count && !run->cancel; i++) {
        const Task *task = &run->workers[i].job.task;
        if (!is_done(&run->workers[i]) && key_fits(key, &run->settings, task) &&
            (!key->stage->is_needed || key->stage->is_needed(&run->settings, task)))
            return true;
    }
    return false;
}

static bool any_run_wants(const Key *key, void *context)
{
    const Engine *engine = context;
    for (size_t i = 0; i < engine->runs->len; i++) {
        const Run *run = engine->runs->pdata[i];
        if (run_state(run) == RUN_BUSY && run_wants(run, key))
            return true;
    }
    return false;
}

static void stop(Run *run)
{
    if (run_state(run) == RUN_FINISHED)
        return;
    run->cancel = true;
    cache_cancel_unwanted(&run->engine->cache, any_run_wants, run->engine);
    pool_wake(run->engine->pool);
}

static void release(Run *run)
{
    if (--run->holders > 0)
        return;
    g_ptr_array_remove(run->engine->runs, run);
    for (size_t i = 0; i < run->job_count; i++) {
        entry_release_inputs(&run->workers[i].entry);
        g_ptr_array_unref(run->workers[i].entry.inputs);
    }
    if (run->error)
        g_error_free(run->error);
    g_array_unref(run->times);
    g_free(run);
}

static void work_on_job(void *context)
{
    Worker *worker = context;
    Run *run = worker->run;
    Engine *engine = run->engine;
    const Call call = {engine->dataset,  &run->settings,
                       worker->job.task, {.pool = engine->pool, .cancel = &run->cancel},
                       engine,           &worker->entry,
                       run->times};
    g_autoptr(GError) error = NULL;
    while (!is_done(worker) &&
           stage_get(&call, worker->job.stages[worker->entry.inputs->len], &error)) {
        run->stages_ready++;
        engine_signal(engine);
    }
    pthread_mutex_lock(&engine->lock);
    const bool has_worked = !run->cancel;
    if (error && has_worked) {
        run->error = g_steal_pointer(&error);
        stop(run);
    }
    release(run);
    if (has_worked)
        cache_trim(&engine->cache, any_run_wants, engine);
    pthread_mutex_unlock(&engine->lock);
    engine_signal(engine);
}

static void take_cached(Worker *worker)
{
    Run *run = worker->run;
    while (!is_done(worker)) {
        const Stage *stage = worker->job.stages[worker->entry.inputs->len];
        const Key key = key_for(stage, &run->settings, &worker->job.task);
        Entry *entry = cache_find(&run->engine->cache, &key);
        if (!entry || !entry->value) {
            g_clear_pointer(&entry, entry_release);
            return;
        }
        g_ptr_array_add(worker->entry.inputs, entry);
        run->stages_ready++;
    }
}

Run *run_start(Engine *engine, const Settings *settings, const Job *jobs, size_t job_count)
{
    Run *run = g_malloc0(sizeof *run + job_count * sizeof *run->workers);
    run->engine = engine;
    run->settings = *settings;
    run->holders = 1;
    run->times = g_array_new(false, false, sizeof(PhaseTime));
    run->job_count = job_count;
    pthread_mutex_lock(&engine->lock);
    g_ptr_array_add(engine->runs, run);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (size_t i = 0; i < job_count; i++) {
        Worker *worker = &run->workers[i];
        worker->run = run;
        worker->job = jobs[i];
        worker->entry.inputs = g_ptr_array_new();
        run->stage_count += stage_count(&jobs[i]);
        take_cached(worker);
        if (!is_done(worker))
            g_ptr_array_add(waiting, worker);
    }
    run->holders += waiting->len;
    pool_submit(engine->pool, work_on_job, waiting->pdata, waiting->len);
    pthread_mutex_unlock(&engine->lock);
    return run;
}

void run_cancel(Run *run)
{
    pthread_mutex_lock(&run->engine->lock);
    stop(run);
    pthread_mutex_unlock(&run->engine->lock);
}

void run_free(Run *run)
{
    Engine *engine = run->engine;
    pthread_mutex_lock(&engine->lock);
    stop(run);
    release(run);
    pthread_mutex_unlock(&engine->lock);
}

RunState run_state(const Run *run)
{
    if (run->error)
        return RUN_FAILED;
    if (run->stages_ready == run->stage_count)
        return RUN_FINISHED;
    return run->cancel ? RUN_CANCELLED : RUN_BUSY;
}

const Settings *run_settings(const Run *run)
{
    return &run->settings;
}

const GError *run_error(const Run *run)
{
    return run->error;
}

double run_fraction(const Run *run)
{
    return run->stage_count ? (double)run->stages_ready / (double)run->stage_count : 1;
}

bool run_wait(const Run *run)
{
    if (run_state(run) != RUN_BUSY)
        return false;
    poll(&(struct pollfd){.fd = engine_descriptor(run->engine), .events = POLLIN}, 1, -1);
    engine_acknowledge(run->engine);
    return true;
}

size_t run_job_count(const Run *run)
{
    return run->job_count;
}

const Job *run_job(const Run *run, size_t job)
{
    return &run->workers[job].job;
}

const void *run_value(const Run *run, size_t job, const Stage *stage)
{
    const void *value = NULL;
    pthread_mutex_lock(&run->engine->lock);
    const GPtrArray *ready = run->workers[job].entry.inputs;
    for (size_t i = 0; i < ready->len; i++) {
        const Entry *entry = ready->pdata[i];
        value = entry->key.stage == stage ? entry->value : value;
    }
    pthread_mutex_unlock(&run->engine->lock);
    return value;
}

bool run_job_is_done(const Run *run, size_t job)
{
    pthread_mutex_lock(&run->engine->lock);
    const bool done = is_done(&run->workers[job]);
    pthread_mutex_unlock(&run->engine->lock);
    return done;
}

Activity run_activity(const Run *run, size_t job)
{
    Activity activity = {0};
    pthread_mutex_lock(&run->engine->lock);
    const Entry *entry = &run->workers[job].entry;
    while (entry->busy_with)
        entry = entry->busy_with;
    if (entry->activity && !run->cancel)
        activity = *entry->activity;
    pthread_mutex_unlock(&run->engine->lock);
    return activity;
}

GArray *run_times(const Run *run)
{
    pthread_mutex_lock(&run->engine->lock);
    GArray *times = g_array_copy(run->times);
    pthread_mutex_unlock(&run->engine->lock);
    return times;
}
