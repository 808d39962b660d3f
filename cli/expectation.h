/* The error that a new listener can expect: that of other subjects who give just as much, held out.
 */
#pragma once

#include "cli/workspace.h"
#include "personal/listener.h"

typedef struct Expectation {
    Estimate method, mean; /* with a count of 0 if the data is too small to tell */
} Expectation;

/* `method` is one of study 2 if the listener has measurements, and else a condition. */
bool expect_error(const Workspace *workspace, const Settings *settings, const Listener *listener,
                  size_t method, Expectation *expectation, GError **error);
