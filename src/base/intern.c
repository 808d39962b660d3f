#include "base/intern.h"

#include <glib.h>
#include <pthread.h>

/* g_intern_string leaks its table whenever that grows, and ThreadSanitizer cannot see its lock. */
static GStringChunk *texts;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const char *intern(const char *text)
{
    if (!text)
        return NULL;
    pthread_mutex_lock(&lock);
    if (!texts)
        texts = g_string_chunk_new(1 << 16);
    const char *interned = g_string_chunk_insert_const(texts, text);
    pthread_mutex_unlock(&lock);
    return interned;
}
