/* Bytes to text. uchardet names the encoding, and GLib converts it. */
#pragma once

#include "base/error.h"

/* Its name for iconv, or an empty one if it is unknown. Free it with g_free. */
char *decode_encoding(const GString *bytes);

/* Takes the bytes and returns them as valid UTF-8, with no NUL and no byte-order mark. */
GString *decode_text(GString *bytes, const char *encoding, const char *path, GError **error);
