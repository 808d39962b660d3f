/* Bytes to text. uchardet names the encoding, and GLib converts it. */
#pragma once

#include "base/error.h"

/* Takes the bytes and returns them as valid UTF-8, with no NUL and no byte-order mark. Sets
 * *encoding unless they were UTF-8 already; free it with g_free. */
GString *decode_text(GString *bytes, const char *path, char **encoding, GError **error);
