/* Outputs that can be added to but never replaced: "-" for standard output, a descriptor's name
 * such as /dev/stdout or /dev/fd/3, a pipe, a terminal or other character device, and a link to any
 * of these. */
#pragma once

#include "base/error.h"

bool stream_is_named(const char *path);

/* Fails if the stream is closed, or not ours to write. */
bool stream_check(const char *path, GError **error);

/* Writes after all that the stream holds, and after all that has been printed. */
bool stream_append(const char *path, const void *data, size_t size, GError **error);

/* Writes all of the data. False with errno set if it cannot. */
bool descriptor_write(int descriptor, const void *data, size_t size);

/* The absolute path at which the links from `path` end, whether or not a file is there. A
 * descriptor's name is an end. */
char *path_follow_links(const char *path);

/* Is false, with "cannot write `path`: " and the text for the errno `cause`. */
bool fail_to_write(const char *path, int cause, GError **error);
