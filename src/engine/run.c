#include "engine/run.h"

#include "engine/engine_private.h"

/* Requests that follow one another. */
typedef struct Job {
    Run *run;
    size_t first, end;
    CacheEntry entry; /* its inputs are the values so far */
} Job;

typedef struct Slot {
    Request request;
    Key key;
    Job *job;
    const void *_Atomic value;
} Slot;

struct Run {
    Engine *engine;
    size_t holders; /* the owner, and each job that is queued or under way */
    atomic_size_t ready_count;
    atomic_bool cancel;
    GError *_Atomic error;
    GArray *times;
    size_t length, job_count;
    Slot *slots;
    Job *jobs;
};

GArray *requests_new(void)
{
    return g_array_new(false, false, sizeof(Request));
}

void requests_add(GArray *requests, Request request)
{
    g_array_append_val(requests, request);
}

/* From here to run_start, the engine's lock is held unless a function takes it. */

/* NULL once the job is done. */
static Slot *next_slot(const Job *job)
{
    const size_t next = job->first + job->entry.inputs->len;
    return next < job->end ? &job->run->slots[next] : NULL;
}

static bool run_wants(const Run *run, const Key *key)
{
    for (size_t i = 0; i < run->length; i++) {
        if (!run->slots[i].value && key_serves(key, &run->slots[i].key))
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
    if (run_state(run) == RUN_FINISHED || run->cancel)
        return;
    run->cancel = true;
    cache_cancel_unwanted(&run->engine->cache, any_run_wants, run->engine);
    pool_wake(run->engine->pool);
    pthread_cond_broadcast(&run->engine->changed);
}

static void release(Run *run)
{
    if (--run->holders > 0)
        return;
    g_ptr_array_remove(run->engine->runs, run);
    for (size_t i = 0; i < run->job_count; i++) {
        entry_release_inputs(&run->jobs[i].entry);
        g_ptr_array_unref(run->jobs[i].entry.inputs);
    }
    if (run->error)
        g_error_free(run->error);
    g_array_unref(run->times);
    g_free(run->slots);
    g_free(run->jobs);
    g_free(run);
}

static void work_on_job(void *context)
{
    Job *job = context;
    Run *run = job->run;
    Engine *engine = run->engine;
    g_autoptr(GError) error = NULL;
    for (Slot *slot = next_slot(job); slot && !error; slot = next_slot(job)) {
        const Call call = {.settings = slot->key.settings,
                           .work = {.pool = engine->pool, .cancel = &run->cancel},
                           .engine = engine,
                           .entry = &job->entry,
                           .times = run->times};
        slot->value = stage_get(&call, slot->key.stage, &error);
        run->ready_count += !error;
        engine_wake_waiters(engine);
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
    engine->job_count--;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    engine_signal(engine);
}

static void take_cached(Job *job)
{
    for (Slot *slot = next_slot(job); slot; slot = next_slot(job)) {
        CacheEntry *entry = cache_find(&job->run->engine->cache, &slot->key);
        if (!entry || !entry->value) {
            g_clear_pointer(&entry, entry_release);
            return;
        }
        g_ptr_array_add(job->entry.inputs, entry);
        slot->value = entry->value;
        job->run->ready_count++;
    }
}

static Run *run_new(Engine *engine, const Request *requests, size_t count)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.engine = engine,
                 .holders = 1,
                 .times = g_array_new(false, false, sizeof(PhaseTime)),
                 .length = count,
                 .slots = g_new0(Slot, count),
                 .jobs = g_new0(Job, count)};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !requests[i].follows)
            run->jobs[run->job_count++] =
                (Job){.run = run, .first = i, .entry = {.inputs = g_ptr_array_new()}};
        Job *job = &run->jobs[run->job_count - 1];
        job->end = i + 1;
        run->slots[i] = (Slot){.request = requests[i],
                               .key = key_for(requests[i].stage, requests[i].settings),
                               .job = job};
    }
    return run;
}

Run *run_start(Engine *engine, const Request *requests, size_t count)
{
    Run *run = run_new(engine, requests, count);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    pthread_mutex_lock(&engine->lock);
    g_ptr_array_add(engine->runs, run);
    engine->cache.era++;
    for (size_t i = 0; i < run->job_count; i++) {
        take_cached(&run->jobs[i]);
        if (next_slot(&run->jobs[i]))
            g_ptr_array_add(waiting, &run->jobs[i]);
    }
    run->holders += waiting->len;
    engine->job_count += waiting->len;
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
    if (run->ready_count == run->length)
        return RUN_FINISHED;
    return run->cancel ? RUN_CANCELLED : RUN_BUSY;
}

const GError *run_error(const Run *run)
{
    return run->error;
}

double run_fraction(const Run *run)
{
    return run->length ? (double)run->ready_count / (double)run->length : 1;
}

bool run_wait(const Run *run)
{
    if (run_state(run) != RUN_BUSY)
        return false;
    engine_wait(run->engine);
    return true;
}

const void *run_await(const Run *run, size_t index, const Work *work, GError **error)
{
    const Slot *slot = &run->slots[index];
    pthread_mutex_lock(&run->engine->lock);
    while (!slot->value && !run->cancel && !work_is_cancelled(work))
        pthread_cond_wait(&run->engine->changed, &run->engine->lock);
    pthread_mutex_unlock(&run->engine->lock);
    const void *value = slot->value;
    if (!value && run->error)
        g_propagate_error(error, g_error_copy(run->error));
    else if (!value)
        g_set_error(error, EARMAP_ERROR, ERROR_CANCELLED, "cancelled");
    return value;
}

size_t run_length(const Run *run)
{
    return run->length;
}

const Request *run_request(const Run *run, size_t index)
{
    return &run->slots[index].request;
}

bool run_asks_for(const Run *run, const Request *requests, size_t count)
{
    bool is_same = run->length == count;
    for (size_t i = 0; is_same && i < count; i++) {
        const Key key = key_for(requests[i].stage, requests[i].settings);
        is_same = keys_equal(&key, &run->slots[i].key);
    }
    return is_same;
}

const void *run_value(const Run *run, size_t index)
{
    return run->slots[index].value;
}

Activity run_activity(const Run *run, size_t index)
{
    Activity activity = {0};
    const Slot *slot = &run->slots[index];
    pthread_mutex_lock(&run->engine->lock);
    const CacheEntry *entry = &slot->job->entry;
    while (entry->busy_with)
        entry = entry->busy_with;
    if (entry->activity && !run->cancel && next_slot(slot->job) == slot)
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
