/* Whether a name may be given to a new audio, SOFA or JSON file. */
#pragma once

#include "base/error.h"

/* Whether the name ends so, as ".wav", in either case. */
bool destination_ends_with(const char *path, const char *ending);

/* Fails for a name that ends as a table's, a figure's, a sound's or an HRTF set's does. */
bool destination_check_json(const char *path, GError **error);

/* Fails for "-", and for a name with an ending that is not in `endings`, which ends with NULL. Also
 * fails, unless forced, if a file is there that is neither empty nor one that `is_ours` knows. */
bool destination_check(const char *path, const char *const *endings, bool (*is_ours)(const char *),
                       bool is_forced, GError **error);
