#include "engine/run.h"

#include "base/processors.h"
#include "engine/engine_private.h"

/* Requests that follow one another. */
typedef struct Job {
    Run *run;
    size_t first, end;
    size_t seen_end; /* of the values that the observer has */
    const char *optional;
    GError *_Atomic failure; /* why it was given up, if it is optional */
    atomic_bool cancel;
    bool is_failure_seen;
    CacheEntry entry; /* its inputs are the values so far */
} Job;

typedef struct Slot {
    Request request;
    Key key;
    Job *job;
    const void *_Atomic value;
    atomic_bool is_settled; /* it has its value, or was given up */
} Slot;

/* How far a run has got. */
typedef struct Standing {
    size_t ready_count;
    bool has_failed, is_cancelled;
} Standing;

struct Run {
    Engine *engine;
    size_t holders; /* the owner, and each job that is queued or under way */
    atomic_size_t ready_count;
    atomic_bool cancel;
    GError *_Atomic error;
    Standing seen; /* by the observer */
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

static bool is_observer(const Engine *engine)
{
    return engine->has_observer && pthread_equal(engine->observer, pthread_self());
}

/* The flag is read first, since a run that fails gets its error and is then cancelled. */
static Standing true_standing(const Run *run)
{
    const bool is_cancelled = run->cancel;
    return (Standing){run->ready_count, run->error != NULL, is_cancelled};
}

static Standing standing_of(const Run *run)
{
    return is_observer(run->engine) ? run->seen : true_standing(run);
}

static RunState state_at(const Run *run, Standing standing)
{
    if (standing.has_failed)
        return RUN_FAILED;
    if (standing.ready_count == run->length)
        return RUN_FINISHED;
    return standing.is_cancelled ? RUN_CANCELLED : RUN_BUSY;
}

static RunState true_state(const Run *run)
{
    return state_at(run, true_standing(run));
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
        const Slot *slot = &run->slots[i];
        if (!slot->value && !slot->job->cancel && key_serves(key, &slot->key))
            return true;
    }
    return false;
}

static bool any_run_wants(const Key *key, void *context)
{
    const Engine *engine = context;
    for (size_t i = 0; i < engine->runs->len; i++) {
        const Run *run = engine->runs->pdata[i];
        if (true_state(run) == RUN_BUSY && run_wants(run, key))
            return true;
    }
    return false;
}

static void cancel_unwanted(Engine *engine)
{
    cache_cancel_unwanted(&engine->cache, any_run_wants, engine);
    pool_wake(engine->pool);
    pthread_cond_broadcast(&engine->changed);
}

static void stop(Run *run)
{
    if (true_state(run) == RUN_FINISHED || run->cancel)
        return;
    run->cancel = true;
    for (size_t i = 0; i < run->job_count; i++)
        run->jobs[i].cancel = true;
    cancel_unwanted(run->engine);
}

static void settle(Slot *slot)
{
    slot->is_settled = true;
    slot->job->run->ready_count++;
}

/* The first failure is that of every job with this one's name. */
static void give_up(Job *job, const GError *error)
{
    Run *run = job->run;
    if (!job->failure) {
        for (Job *other = run->jobs; other < run->jobs + run->job_count; other++) {
            if (other->optional != job->optional)
                continue;
            other->failure = g_error_copy(error);
            other->cancel = true;
        }
        cancel_unwanted(run->engine);
    }
    for (Slot *slot = next_slot(job); slot < run->slots + job->end; slot++)
        settle(slot);
}

static bool is_held_back(const Engine *engine, bool may_be)
{
    return may_be && engine->holds_back && engine->holds_back(engine->hold_context);
}

/* Brings the observer's view of a run up to date. */
static void observe(Run *run, bool may_hold_back)
{
    for (Job *job = run->jobs; job < run->jobs + run->job_count; job++) {
        while (job->seen_end < job->end && run->slots[job->seen_end].is_settled &&
               !is_held_back(run->engine, may_hold_back)) {
            job->seen_end++;
            run->seen.ready_count++;
        }
        job->is_failure_seen = job->failure && job->seen_end == job->end;
    }
    if (run->error && !run->seen.has_failed)
        run->seen.has_failed = !is_held_back(run->engine, may_hold_back);
    run->seen.is_cancelled = run->cancel && !run->error;
}

static void observe_own_act(Run *run)
{
    if (is_observer(run->engine))
        observe(run, false);
}

static void release(Run *run)
{
    if (--run->holders > 0)
        return;
    g_ptr_array_remove(run->engine->runs, run);
    for (size_t i = 0; i < run->job_count; i++) {
        entry_release_inputs(&run->jobs[i].entry);
        g_ptr_array_unref(run->jobs[i].entry.inputs);
        if (run->jobs[i].failure)
            g_error_free(run->jobs[i].failure);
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
                           .work = {.pool = engine->pool, .cancel = &job->cancel},
                           .engine = engine,
                           .entry = &job->entry,
                           .times = run->times};
        slot->value = stage_get(&call, slot->key.stage, &error);
        if (!error)
            settle(slot);
        engine_wake_waiters(engine);
        engine_signal(engine);
    }
    pthread_mutex_lock(&engine->lock);
    const bool has_worked = !run->cancel;
    if (error && has_worked && job->optional) {
        give_up(job, error);
    } else if (error && has_worked) {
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

/* An optional job takes its turn among the others, and then leaves the worker to them. */
static void take_up_job(void *context)
{
    Job *job = context;
    Engine *engine = job->run->engine;
    if (!job->optional || job->cancel || !processors_share_blas()) {
        work_on_job(job);
        return;
    }
    pthread_mutex_lock(&engine->lock);
    if (!engine->side_pool)
        engine->side_pool = pool_new(pool_thread_count(engine->pool));
    pool_submit(engine->side_pool, work_on_job, &context, 1);
    pthread_mutex_unlock(&engine->lock);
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
        settle(slot);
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
            run->jobs[run->job_count++] = (Job){.run = run,
                                                .first = i,
                                                .seen_end = i,
                                                .optional = requests[i].optional,
                                                .entry = {.inputs = g_ptr_array_new()}};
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
    observe_own_act(run);
    run->holders += waiting->len;
    engine->job_count += waiting->len;
    pool_submit(engine->pool, take_up_job, waiting->pdata, waiting->len);
    pthread_mutex_unlock(&engine->lock);
    return run;
}

/* The engine does not list it, so no stage goes on for its sake. */
Run *run_hold(Engine *engine, const Request *requests, size_t count)
{
    return run_new(engine, requests, count);
}

void run_refuse(Run *held, const GError *error)
{
    held->error = g_error_copy(error);
    run_cancel(held);
}

void run_cancel(Run *run)
{
    pthread_mutex_lock(&run->engine->lock);
    stop(run);
    observe_own_act(run);
    pthread_mutex_unlock(&run->engine->lock);
}

void engine_observe(Engine *engine)
{
    if (!engine->has_observer)
        engine->observer = pthread_self();
    engine->has_observer = true;
    pthread_mutex_lock(&engine->lock);
    for (size_t i = 0; i < engine->runs->len; i++)
        observe(engine->runs->pdata[i], true);
    pthread_mutex_unlock(&engine->lock);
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
    return state_at(run, standing_of(run));
}

const GError *run_error(const Run *run)
{
    return standing_of(run).has_failed ? run->error : NULL;
}

const GError *run_failure(const Run *run, const char *optional)
{
    for (const Job *job = run->jobs; job < run->jobs + run->job_count; job++) {
        if (job->failure && g_strcmp0(job->optional, optional) == 0 &&
            (!is_observer(run->engine) || job->is_failure_seen))
            return job->failure;
    }
    return NULL;
}

double run_fraction(const Run *run)
{
    return run->length ? (double)standing_of(run).ready_count / (double)run->length : 1;
}

bool run_wait(const Run *run)
{
    const bool is_busy = true_state(run) == RUN_BUSY;
    if (is_busy)
        engine_wait(run->engine);
    if (is_observer(run->engine))
        engine_observe(run->engine);
    return is_busy;
}

const void *run_await(const Run *run, size_t index, const Work *work, GError **error)
{
    const Slot *slot = &run->slots[index];
    pthread_mutex_lock(&run->engine->lock);
    while (!slot->value && !slot->job->cancel && !work_is_cancelled(work))
        pthread_cond_wait(&run->engine->changed, &run->engine->lock);
    pthread_mutex_unlock(&run->engine->lock);
    const void *value = slot->value;
    const GError *cause = slot->job->failure ? slot->job->failure : run->error;
    if (!value && cause)
        g_propagate_error(error, g_error_copy(cause));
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
    const Slot *slot = &run->slots[index];
    return !is_observer(run->engine) || index < slot->job->seen_end ? slot->value : NULL;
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
