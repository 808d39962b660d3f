/* Reading files within a limit, and writing them so that no failure leaves half of one. */
#pragma once

#include "base/error.h"

/* A file or a pipe of at most `max_bytes`. The caller will need `growth` times its size in memory.
 */
GString *file_read(const char *path, size_t max_bytes, size_t growth, GError **error);

/* Replaces the file in one step, or leaves it as it was. A link is followed, not replaced. */
bool file_write(const char *path, const void *data, size_t size, GError **error);

/* Makes the folder that `path` is in, with its parents. */
bool file_make_folder_for(const char *path, GError **error);
