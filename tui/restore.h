/* Going back to the settings and the databases of an earlier run. */
#pragma once

#include "experiment/result.h"
#include "tui/view.h"

typedef void RestoreFailed(App *app, const GError *error);

/* Opens its databases, and then brings up its study's view with its settings. */
void restore_run(App *app, const Result *result, RestoreFailed *failed);
