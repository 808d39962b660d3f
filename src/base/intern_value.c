#include "base/intern_value.h"

#include <glib.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *values;

const void *intern_value(const void *value, size_t size)
{
    g_autoptr(GBytes) wanted = g_bytes_new(value, size);
    pthread_mutex_lock(&lock);
    if (!values)
        values = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    if (!g_hash_table_contains(values, wanted))
        g_hash_table_add(values, g_bytes_ref(wanted));
    const void *interned = g_bytes_get_data(g_hash_table_lookup(values, wanted), NULL);
    pthread_mutex_unlock(&lock);
    return interned;
}
