/* The error domain of the whole program. A message names the file or setting, the cause and the
 * remedy, and is fit to show as it is. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define EARMAP_ERROR (earmap_error_quark())

typedef enum {
    ERROR_CANCELLED,
    ERROR_USAGE,
    ERROR_DATA,
    ERROR_MEMORY,
    ERROR_NUMERIC,
    ERROR_OUTPUT,
} ErrorCode;

GQuark earmap_error_quark(void);

/* Sets *error and is false, for `return fail(error, ERROR_DATA, "...")`. */
#define fail(error, code, ...) (g_set_error((error), EARMAP_ERROR, (code), __VA_ARGS__), false)

/* The same for functions that return a pointer. */
#define fail_null(error, code, ...) (g_set_error((error), EARMAP_ERROR, (code), __VA_ARGS__), NULL)

/* How a message names a setting. The commands show it as an option, and the screen as a label. */
#define SETTING_OPEN "‹"
#define SETTING_CLOSE "›"
#define NAMING(setting) SETTING_OPEN setting SETTING_CLOSE

bool error_is(const GError *error, ErrorCode code);
