/* Bytes to text. uchardet names the encoding, and GLib converts it. */
#pragma once

#include "base/error.h"

/* Takes the bytes and returns them as valid UTF-8, with no NUL and no byte-order mark. */
GString *decode_text(GString *bytes, const char *path, GError **error);
