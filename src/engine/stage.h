/* A run is a pure function of data and settings, cut into stages. Each stage asks for the ones it
 * needs, and its value is cached under the settings that it reads. It is given no others, so it
 * cannot depend on one that its key lacks. Data is named by a setting too. */
#pragma once

#include "base/work.h"
#include "settings/settings.h"

typedef struct Engine Engine;
typedef struct CacheEntry CacheEntry;

/* What a stage is computed with. */
typedef struct Call {
    Settings settings;
    Work work;
    Engine *engine;
    CacheEntry *entry;
    GArray *times; /* of the run that asked first */
} Call;

typedef struct Stage {
    const char *phase; /* what progress and timings call it */
    SettingList reads; /* itself, or through the stages that it asks for */

    /* Returns the value and sets *bytes to about its size, or fails. */
    void *(*compute)(const Call *call, size_t *bytes, GError **error);
    void (*free)(void *value);

    /* Optional: false if nothing asks for it under these settings, so that it can be cancelled. */
    bool (*is_needed)(Settings settings);

    /* Optional: maps settings that give the same value to the same key. */
    Settings (*coarsen)(Settings settings);

    bool is_exclusive; /* it keeps all threads busy, so the first is done sooner if others wait */
    bool points_into_inputs; /* its value is only valid with theirs */
} Stage;

/* A stage's value for the caller's settings: from the cache, from the thread that is computing it,
 * or computed here. It stays valid until the calling stage returns. */
const void *stage_get(const Call *call, const Stage *stage, GError **error);

/* What the engine has registered under the name that this setting holds; NULL if that is empty. */
const void *stage_data(const Call *call, const Setting *setting);

/* Stages may reserve this much between them. One that needs more runs beside small ones only. */
#define STAGE_SHARED_BYTES ((size_t)2 << 30)

/* Waits until the calling stage can take `bytes` without too many others doing the same. */
bool stage_reserve(const Call *call, size_t bytes, GError **error);
