#include "engine/engine_private.h"

#include "base/memory.h"
#include "engine/run.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>

Engine *engine_new(size_t threads, size_t spare_bytes)
{
    Engine *engine = g_new0(Engine, 1);
    if (!g_unix_open_pipe(engine->wake_pipe, FD_CLOEXEC, NULL) ||
        !g_unix_set_fd_nonblocking(engine->wake_pipe[0], true, NULL))
        g_error("cannot open a pipe");
    pthread_mutex_init(&engine->lock, NULL);
    pthread_cond_init(&engine->changed, NULL);
    engine->cache = cache_new(spare_bytes);
    engine->runs = g_ptr_array_new();
    engine->pool = pool_new(threads);
    return engine;
}

void engine_wake_waiters(Engine *engine)
{
    pthread_mutex_lock(&engine->lock);
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

static void await_none(Engine *engine, const size_t *count)
{
    pthread_mutex_lock(&engine->lock);
    while (*count > 0)
        pthread_cond_wait(&engine->changed, &engine->lock);
    pthread_mutex_unlock(&engine->lock);
}

bool engine_rests_within(Engine *engine, int patience_ms)
{
    await_none(engine, &engine->owed_count);
    const int64_t until_us = g_get_real_time() + patience_ms * G_TIME_SPAN_MILLISECOND;
    const struct timespec until = {.tv_sec = until_us / G_USEC_PER_SEC,
                                   .tv_nsec = until_us % G_USEC_PER_SEC * 1000};
    pthread_mutex_lock(&engine->lock);
    for (bool is_late = false; engine->job_count > 0 && !is_late;)
        is_late = pthread_cond_timedwait(&engine->changed, &engine->lock, &until) != 0;
    const bool rests = engine->job_count == 0;
    pthread_mutex_unlock(&engine->lock);
    return rests;
}

void engine_free(Engine *engine)
{
    await_none(engine, &engine->job_count);
    g_clear_pointer(&engine->side_pool, pool_free);
    pool_free(engine->pool);
    cache_clear(&engine->cache);
    g_ptr_array_unref(engine->runs);
    g_datalist_clear(&engine->data);
    pthread_cond_destroy(&engine->changed);
    pthread_mutex_destroy(&engine->lock);
    close(engine->wake_pipe[0]);
    close(engine->wake_pipe[1]);
    g_free(engine);
}

const void *engine_register(Engine *engine, const char *name, void *data, GDestroyNotify free_data)
{
    pthread_mutex_lock(&engine->lock);
    const void *earlier = g_datalist_get_data(&engine->data, name);
    if (!earlier)
        g_datalist_set_data_full(&engine->data, name, data, free_data);
    pthread_mutex_unlock(&engine->lock);
    if (earlier)
        free_data(data);
    return earlier ? earlier : data;
}

const void *engine_data(Engine *engine, const char *name)
{
    pthread_mutex_lock(&engine->lock);
    const void *data = g_datalist_get_data(&engine->data, name);
    pthread_mutex_unlock(&engine->lock);
    return data;
}

static bool mentions(const Key *key, void *name)
{
    return key->settings.values && strstr(key->settings.values, name);
}

static bool is_asked_about(const Engine *engine, const char *name)
{
    for (size_t i = 0; i < engine->runs->len; i++) {
        const Run *run = engine->runs->pdata[i];
        for (size_t j = 0; j < run_length(run); j++) {
            if (mentions(&(Key){.settings = run_request(run, j)->settings}, (void *)name))
                return true;
        }
    }
    return false;
}

bool engine_unregister(Engine *engine, const char *name)
{
    pthread_mutex_lock(&engine->lock);
    const bool is_unused = engine->job_count == 0 && !is_asked_about(engine, name);
    if (is_unused) {
        cache_forget(&engine->cache, mentions, (void *)name);
        g_datalist_remove_data(&engine->data, name);
    }
    pthread_mutex_unlock(&engine->lock);
    return is_unused;
}

static void forget(Engine *engine, KeyTest *is_forgotten, const void *context)
{
    pthread_mutex_lock(&engine->lock);
    cache_forget(&engine->cache, is_forgotten, (void *)context);
    pthread_mutex_unlock(&engine->lock);
    pool_wake(engine->pool);
}

static bool has_changed(const Key *key, void *setting)
{
    return !settings_is_default((Settings){.values = key->settings.values}, setting);
}

void engine_forget(Engine *engine, const Setting *setting)
{
    forget(engine, has_changed, setting);
}

static bool is_of_stage(const Key *key, void *stage)
{
    return key->stage == stage;
}

void engine_forget_stage(Engine *engine, const Stage *stage)
{
    forget(engine, is_of_stage, stage);
}

Pool *engine_pool(const Engine *engine)
{
    return engine->pool;
}

int engine_descriptor(const Engine *engine)
{
    return engine->wake_pipe[0];
}

/* The flag keeps at most one byte in the pipe, so a worker never blocks here. */
void engine_signal(Engine *engine)
{
    if (!atomic_exchange(&engine->is_signalled, true) && write(engine->wake_pipe[1], "", 1) != 1)
        engine->is_signalled = false;
}

void engine_acknowledge(Engine *engine)
{
    char byte;
    if (read(engine->wake_pipe[0], &byte, 1) == 1)
        engine->is_signalled = false;
}

void engine_wait(Engine *engine)
{
    poll(&(struct pollfd){.fd = engine_descriptor(engine), .events = POLLIN}, 1, -1);
    engine_acknowledge(engine);
}

void engine_hold_back(Engine *engine, HoldBack *holds_back, void *context)
{
    engine->holds_back = holds_back;
    engine->hold_context = context;
}

size_t engine_spare_bytes(void)
{
    const size_t share = memory_available() / 4;
    return MIN(share, (size_t)600 << 20);
}
