/* Reading files within a limit, and writing them so that no failure leaves half of one. */
#pragma once

#include "base/draft.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* A file or a pipe of at most `max_bytes`. The caller will need `growth` times its size
 * in memory. */
GString *file_read(const char *path, size_t max_bytes, size_t growth, GError **error);

/* Replaces the file in one step, or leaves it as it was. A link is followed, not replaced. A stream
 * (see base/stream.h) is added to, and what it is redirected to keeps all that it had. */
bool file_write(const char *path, const void *data, size_t size, GError **error);

/* When it was last changed, in nanoseconds since 1970. */
int64_t file_changed_ns(const struct stat *status);

/* Fails now if file_write would, as far as can be told without writing; for use before long work.
 * Where a Draft will be needed, call draft_check. */
bool file_check_writable(const char *path, GError **error);

/* Makes the folder that `path` is in, with its parents. */
bool file_make_folder_for(const char *path, GError **error);

/* Whether it is the same as any in an array of paths. */
bool file_is_among(const char *path, const GPtrArray *paths);

/* Whether two paths lead to one file that exists. */
bool file_is_same(const char *path, const char *other);
