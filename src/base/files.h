/* Reading files within a limit, and writing them so that no failure leaves half of one. */
#pragma once

#include "base/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* A file or a pipe of at most `max_bytes`. The caller will need `growth` times its size in memory.
 */
GString *file_read(const char *path, size_t max_bytes, size_t growth, GError **error);

/* Replaces the file in one step, or leaves it as it was. A link is followed, not replaced. */
bool file_write(const char *path, const void *data, size_t size, GError **error);

/* Makes the folder that `path` is in, with its parents. */
bool file_make_folder_for(const char *path, GError **error);

/* A new file beside its target, for a library to write. It takes the target's place when committed,
 * and is removed otherwise. */
typedef struct Draft {
    char *path, *target;
    int descriptor;
} Draft;

/* Fails now if the disk has no room for `bytes`. */
Draft *draft_new(const char *target, size_t bytes, GError **error);
bool draft_commit(Draft *draft, GError **error);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Whether two paths lead to one file that exists. */
bool file_is_same(const char *path, const char *other);
