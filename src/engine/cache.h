/* The stage cache. It is private to the engine, whose lock guards everything here. */
#pragma once

#include "engine/activity.h"
#include "engine/stage.h"

typedef struct Key {
    const Stage *stage;
    Settings settings; /* just those that the stage reads */
} Key;

Key key_for(const Stage *stage, Settings settings);
gboolean keys_equal(const void *a, const void *b);

/* Whether computing `request` may ask for `key`. */
bool key_serves(const Key *key, const Key *request);

/* A stage's value, or the making of it. A job's own progress is an entry too, outside the cache. */
struct CacheEntry {
    Key key;
    void *value;
    size_t bytes, holders, last_use;
    size_t unwanted_in; /* the era in which it was last found to be spare */
    GPtrArray *inputs;  /* entries that this one holds */

    bool is_abandoned;      /* it is no longer in the cache */
    atomic_bool is_settled; /* it has its value, or never will */
    atomic_bool cancel;
    CacheEntry *busy_with; /* the input that it is computing or waiting for */
    Activity *activity;
    int64_t phase_start_us;
    int64_t spent_us; /* on its own work, without that of its inputs */
    size_t reserved;
};

typedef struct Cache {
    GHashTable *entries;
    size_t spare_limit; /* on the bytes that nobody holds or needs */
    size_t clock;
    size_t era; /* goes up with each new run, since only that can make a spare value wanted */
} Cache;

Cache cache_new(size_t spare_limit);
void cache_clear(Cache *cache);

/* These two return a held entry; cache_find returns NULL if there is none. */
CacheEntry *cache_find(Cache *cache, const Key *key);
CacheEntry *cache_add(Cache *cache, const Key *key);

/* Takes an entry out of the cache. It is freed with its last holder. */
void cache_abandon(Cache *cache, CacheEntry *entry);

typedef bool KeyTest(const Key *key, void *context);

/* The same for all whose key passes the test. */
void cache_forget(Cache *cache, KeyTest *is_forgotten, void *context);

void entry_release(CacheEntry *entry);
void entry_release_inputs(CacheEntry *entry);

/* Cancels the entries in the making that are not wanted. */
void cache_cancel_unwanted(const Cache *cache, KeyTest *is_wanted, void *context);

/* Frees spare values, large, old and cheap ones first, until they are within the limit. */
void cache_trim(Cache *cache, KeyTest *is_wanted, void *context);
