#include "base/intern.h"

#include <glib.h>
#include <pthread.h>

/* GLib has a lock of its own, but ThreadSanitizer cannot see it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const char *intern(const char *text)
{
    pthread_mutex_lock(&lock);
    const char *interned = g_intern_string(text);
    pthread_mutex_unlock(&lock);
    return interned;
}
