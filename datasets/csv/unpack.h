/* The bytes of a file that holds a table, unpacked if it is compressed. */
#pragma once

#include "base/error.h"

enum { TABLE_MAX_MEGABYTES = 1000 };

/* "-" is standard input. A format that is known but not read, such as .xlsx, is refused by its
 * name. */
GString *table_file_read(const char *path, GError **error);

/* What messages call it. */
const char *table_file_name(const char *path);
