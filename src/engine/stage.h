/* A study is a pure function of data and settings, cut into stages. Each stage asks for the ones it
 * needs, and its value is cached under just the inputs that it depends on. */
#pragma once

#include "base/work.h"
#include "engine/settings.h"
#include "hrtf/dataset.h"

/* Besides the groups of settings, a stage may depend on these fields of its task. */
enum {
    BY_PART = FEEDS_END,
    BY_VARIANT = FEEDS_END << 1,
    BY_METHOD = FEEDS_END << 2,
    BY_INPUT = FEEDS_END << 3
};

/* Which piece of a study is meant. */
typedef struct Task {
    size_t part;      /* such as the fold */
    size_t variant;   /* such as the kind of spectra */
    size_t method;    /* such as the condition */
    unsigned ignores; /* groups of settings that make no difference to this method */
    const void
        *input; /* known by its address, so it must not change or go while the engine lives */
} Task;

typedef struct Engine Engine;
typedef struct Entry Entry;

/* What a stage is computed with. */
typedef struct Call {
    const Dataset *dataset;
    const Settings *settings;
    Task task;
    Work work;
    Engine *engine;
    Entry *entry;
    GArray *times; /* of the run that asked first */
} Call;

typedef struct Stage {
    const char *phase; /* what progress and timings call it */
    unsigned depends;  /* groups of settings, and BY_ flags */

    /* Returns the value and sets *bytes to about its size, or fails. */
    void *(*compute)(const Call *call, size_t *bytes, GError **error);
    void (*free)(void *value);

    /* Optional: false if this task will not ask for the stage, so that it can be cancelled. */
    bool (*is_needed)(const Settings *settings, const Task *task);

    /* Optional: maps settings that give the same value to the same key. */
    void (*coarsen)(Settings *settings);

    bool is_exclusive; /* it keeps all threads busy, so the first is done sooner if others wait */
    bool points_into_inputs; /* its value is only valid with theirs */
} Stage;

/* A stage's value for the caller's task: from the cache, from the thread that is computing it, or
 * computed here. It stays valid until the calling stage returns. */
const void *stage_get(const Call *call, const Stage *stage, GError **error);

/* Stages may reserve this much between them. One that needs more runs alone. */
#define STAGE_SHARED_BYTES ((size_t)2 << 30)

/* Waits until the calling stage can take `bytes` without too many others doing the same. */
bool stage_reserve(const Call *call, size_t bytes, GError **error);
