#include "engine/engine_private.h"

#include <string.h>

static void add_time(GArray *times, PhaseTime spent)
{
    for (size_t i = 0; i < times->len; i++) {
        PhaseTime *time = &g_array_index(times, PhaseTime, i);
        if (strcmp(time->phase, spent.phase) == 0) {
            time->seconds += spent.seconds;
            return;
        }
    }
    g_array_append_val(times, spent);
}

/* With the lock held: books the time since the last call to the current phase. */
static void book_time(const Call *call)
{
    CacheEntry *entry = call->entry;
    const int64_t now_us = g_get_monotonic_time();
    if (entry->activity) {
        entry->spent_us += now_us - entry->phase_start_us;
        add_time(call->times, (PhaseTime){entry->activity->phase,
                                          (double)(now_us - entry->phase_start_us) / 1e6});
    }
    entry->phase_start_us = now_us;
}

static void note_progress(void *listener, const Progress *progress)
{
    const Call *call = listener;
    Activity *activity = call->entry->activity;
    pthread_mutex_lock(&call->engine->lock);
    if (progress->phase) {
        book_time(call);
        *activity = (Activity){.phase = progress->phase};
    }
    activity->fraction = progress->fraction;
    if (progress->step > 0 && progress->step <= ACTIVITY_MAX_STEPS) {
        activity->steps = progress->step;
        activity->training_error[progress->step - 1] = (float)progress->training_error;
        activity->validation_error[progress->step - 1] = (float)progress->validation_error;
    }
    pthread_mutex_unlock(&call->engine->lock);
    engine_signal(call->engine);
}

static bool may_have_turn(void *context)
{
    const Call *call = context;
    return !call->engine->exclusive || work_is_cancelled(&call->work);
}

static void await_turn(Call *call)
{
    while (!work_is_cancelled(&call->work) &&
           !atomic_compare_exchange_strong(&call->engine->exclusive, &(CacheEntry *){NULL},
                                           call->entry))
        pool_help_until(call->engine->pool, may_have_turn, call);
}

/* A stage that ends with no value is tried again if it was cancelled, so it must not seem to be. */
static void explain_failure(const CacheEntry *entry, GError **error)
{
    if (entry->cancel || (*error && !error_is(*error, ERROR_CANCELLED)))
        return;
    g_clear_error(error);
    g_set_error(error, EARMAP_ERROR, ERROR_NUMERIC, "the step '%s' " SILENT_FAILURE,
                entry->key.stage->phase);
}

/* Called and left with the lock held, like the two functions below. */
static void compute(const Call *caller, CacheEntry *entry, GError **error)
{
    Engine *engine = caller->engine;
    const Stage *stage = entry->key.stage;
    Call call = *caller;
    call.settings = entry->key.settings;
    call.entry = entry;
    call.work = (Work){
        .pool = engine->pool, .cancel = &entry->cancel, .report = note_progress, .listener = &call};
    entry->activity = g_new0(Activity, 1);
    entry->activity->phase = stage->phase;
    entry->phase_start_us = g_get_monotonic_time();
    pthread_mutex_unlock(&engine->lock);

    engine_signal(engine);
    if (stage->is_exclusive)
        await_turn(&call);
    size_t bytes = 0;
    void *value = stage->compute(&call, &bytes, error);
    atomic_compare_exchange_strong(&engine->exclusive, &(CacheEntry *){entry}, NULL);

    pthread_mutex_lock(&engine->lock);
    book_time(&call);
    g_clear_pointer(&entry->activity, g_free);
    entry->value = value;
    entry->bytes = sizeof *entry + bytes;
    if (!value) {
        explain_failure(entry, error);
        cache_abandon(&engine->cache, entry);
    }
    if (!value || !stage->points_into_inputs)
        entry_release_inputs(entry);
    engine->reserved_bytes -= entry->reserved;
    entry->is_settled = true;
    pool_wake(engine->pool);
}

typedef struct Wait {
    const CacheEntry *entry;
    const Work *work;
} Wait;

static bool can_stop_waiting(void *context)
{
    const Wait *wait = context;
    return wait->entry->is_settled || work_is_cancelled(wait->work);
}

static void await(const Call *call, const CacheEntry *entry)
{
    pthread_mutex_unlock(&call->engine->lock);
    pool_help_until(call->engine->pool, can_stop_waiting, &(Wait){entry, &call->work});
    pthread_mutex_lock(&call->engine->lock);
}

/* NULL with no error means that the attempt was cancelled, or was another thread's and failed. */
static const void *attempt(const Call *call, const Key *key, GError **error)
{
    CacheEntry *entry = cache_find(&call->engine->cache, key);
    const bool is_new = !entry;
    call->entry->busy_with = entry = is_new ? cache_add(&call->engine->cache, key) : entry;
    if (is_new)
        compute(call, entry, error);
    else if (!entry->is_settled)
        await(call, entry);
    call->entry->busy_with = NULL;
    if (entry->value) {
        g_ptr_array_add(call->entry->inputs, entry);
        return entry->value;
    }
    if (error_is(*error, ERROR_CANCELLED))
        g_clear_error(error);
    entry_release(entry);
    return NULL;
}

const void *stage_get(const Call *call, const Stage *stage, GError **error)
{
    const Key key = key_for(stage, call->settings);
    const void *value = NULL;
    GError *failure = NULL;
    pthread_mutex_lock(&call->engine->lock);
    book_time(call);
    while (!value && !failure && work_continues(&call->work, &failure))
        value = attempt(call, &key, &failure);
    call->entry->phase_start_us = g_get_monotonic_time();
    pthread_mutex_unlock(&call->engine->lock);
    if (failure)
        g_propagate_error(error, failure);
    return value;
}

const void *stage_data(const Call *call, const Setting *setting)
{
    return engine_data(call->engine, settings_text(call->settings, setting));
}

typedef struct Claim {
    const Call *call;
    size_t bytes;
} Claim;

/* A larger claim counts as this, so that the preview of a large fold does not wait for the fold. */
static const size_t LARGEST_CLAIM_BYTES = STAGE_SHARED_BYTES / 8 * 7;

static bool has_room(size_t taken, size_t bytes)
{
    return taken + bytes <= STAGE_SHARED_BYTES;
}

static bool may_have_room(void *context)
{
    const Claim *claim = context;
    return has_room(claim->call->engine->reserved_bytes, claim->bytes) ||
           work_is_cancelled(&claim->call->work);
}

bool stage_reserve(const Call *call, size_t bytes, GError **error)
{
    Engine *engine = call->engine;
    bytes = MIN(bytes, LARGEST_CLAIM_BYTES);
    for (bool is_granted = false; !is_granted && !work_is_cancelled(&call->work);) {
        pool_help_until(engine->pool, may_have_room, &(Claim){call, bytes});
        pthread_mutex_lock(&engine->lock);
        is_granted = has_room(engine->reserved_bytes, bytes);
        if (is_granted) {
            engine->reserved_bytes += bytes;
            call->entry->reserved += bytes;
        }
        call->entry->phase_start_us = g_get_monotonic_time();
        pthread_mutex_unlock(&engine->lock);
    }
    return work_continues(&call->work, error);
}
