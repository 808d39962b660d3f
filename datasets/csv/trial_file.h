/* Reading the trials that listening tests have kept. docs/listening-test.md gives the columns. */
#pragma once

#include "experiment/listening.h"

enum { TRIAL_FILES_MOST_SETS = 200 };

/* `paths` ends with NULL. A file that names no listener is one listener. Fails if a trial comes
 * twice, or if a model's trials are mixed with people's. */
Listening *trial_files_read(char *const *paths, GError **error);
