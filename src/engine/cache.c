#include "engine/cache.h"

enum { LEAST_SPENT_US = 10000 };

Key key_for(const Stage *stage, Settings settings)
{
    const Settings read = settings_within(settings, stage->reads);
    return (Key){stage, stage->coarsen ? stage->coarsen(read) : read};
}

gboolean keys_equal(const void *a, const void *b)
{
    const Key *first = a, *second = b;
    return first->stage == second->stage && settings_equal(first->settings, second->settings);
}

static unsigned key_hash(const void *key)
{
    return g_direct_hash(((const Key *)key)->stage) ^
           g_direct_hash(((const Key *)key)->settings.values);
}

bool key_serves(const Key *key, const Key *request)
{
    const Stage *stage = key->stage;
    if (!stage->coarsen && !settings_agree(key->settings, request->settings))
        return false;
    if (!settings_cover(request->settings, key->settings))
        return false;
    if (stage->coarsen && !settings_agree(key->settings, stage->coarsen(request->settings)))
        return false;
    return !stage->is_needed || stage->is_needed(request->settings);
}

static void entry_free(CacheEntry *entry)
{
    if (entry->value)
        entry->key.stage->free(entry->value);
    g_ptr_array_unref(entry->inputs);
    g_free(entry);
}

void entry_release(CacheEntry *entry)
{
    if (--entry->holders > 0 || !entry->is_abandoned)
        return;
    entry_release_inputs(entry);
    entry_free(entry);
}

void entry_release_inputs(CacheEntry *entry)
{
    while (entry->inputs->len > 0)
        entry_release(g_ptr_array_steal_index(entry->inputs, entry->inputs->len - 1));
}

Cache cache_new(size_t spare_limit)
{
    return (Cache){.entries = g_hash_table_new(key_hash, keys_equal), .spare_limit = spare_limit};
}

void cache_clear(Cache *cache)
{
    g_list_free_full(g_hash_table_get_values(cache->entries), (GDestroyNotify)entry_free);
    g_hash_table_unref(cache->entries);
}

CacheEntry *cache_find(Cache *cache, const Key *key)
{
    CacheEntry *entry = g_hash_table_lookup(cache->entries, key);
    if (entry) {
        entry->holders++;
        entry->last_use = cache->clock++;
    }
    return entry;
}

CacheEntry *cache_add(Cache *cache, const Key *key)
{
    CacheEntry *entry = g_new0(CacheEntry, 1);
    entry->key = *key;
    entry->inputs = g_ptr_array_new();
    g_hash_table_insert(cache->entries, &entry->key, entry);
    return cache_find(cache, key);
}

void cache_abandon(Cache *cache, CacheEntry *entry)
{
    if (!entry->is_abandoned)
        g_hash_table_remove(cache->entries, &entry->key);
    entry->is_abandoned = true;
}

void cache_forget(Cache *cache, KeyTest *is_forgotten, void *context)
{
    g_autoptr(GList) entries = g_hash_table_get_values(cache->entries);
    /* All are held to the end, since freeing one may free its inputs. */
    for (const GList *link = entries; link; link = link->next) {
        CacheEntry *entry = link->data;
        entry->holders++;
        if (is_forgotten(&entry->key, context)) {
            entry->cancel = true;
            cache_abandon(cache, entry);
        }
    }
    for (const GList *link = entries; link; link = link->next)
        entry_release(link->data);
}

void cache_cancel_unwanted(const Cache *cache, KeyTest *is_wanted, void *context)
{
    g_autoptr(GList) entries = g_hash_table_get_values(cache->entries);
    for (const GList *link = entries; link; link = link->next) {
        CacheEntry *entry = link->data;
        if (!entry->is_settled && !is_wanted(&entry->key, context))
            entry->cancel = true;
    }
}

/* What is large, old and quick to compute again is least worth keeping. */
static double burden_of(const CacheEntry *entry, const Cache *cache)
{
    return (double)entry->bytes * (double)(cache->clock - entry->last_use) /
           (double)(entry->spent_us + LEAST_SPENT_US);
}

static int by_falling_burden(const void *a, const void *b, void *cache)
{
    const double lead = burden_of(a, cache) - burden_of(b, cache);
    return (lead < 0) - (lead > 0);
}

void cache_trim(Cache *cache, KeyTest *is_wanted, void *context)
{
    g_autoptr(GList) entries = g_hash_table_get_values(cache->entries);
    g_autoptr(GList) spare = NULL;
    size_t bytes = 0;
    for (const GList *link = entries; link; link = link->next) {
        CacheEntry *entry = link->data;
        if (entry->holders == 0 &&
            (entry->unwanted_in == cache->era || !is_wanted(&entry->key, context))) {
            entry->unwanted_in = cache->era;
            spare = g_list_prepend(spare, link->data);
            bytes += entry->bytes;
        }
    }
    if (bytes > cache->spare_limit)
        spare = g_list_sort_with_data(spare, by_falling_burden, cache);
    for (const GList *link = spare; link && bytes > cache->spare_limit; link = link->next) {
        CacheEntry *entry = link->data;
        bytes -= entry->bytes;
        g_hash_table_remove(cache->entries, &entry->key);
        entry_release_inputs(entry);
        entry_free(entry);
    }
}
