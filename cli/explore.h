/* Starting the explorer from a command. */
#pragma once

#include "cli/invocation.h"

extern const Option OPTION_MOUSE, OPTION_GRAPHICS;

#define EXPLORER_OPTIONS                                                                           \
    &OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_NO_CACHE, &OPTION_ASCII,             \
        &OPTION_MOUSE, &OPTION_GRAPHICS, &OPTION_URL

/* With the invocation's settings on top of `extra`. If a view is named, it starts there, and opens
 * a database only when a view needs one. */
bool explore_from(const Invocation *invocation, const char *view_name, Settings extra,
                  GError **error);
