/* The saved runs: one file each, in the XDG state folder. Any number of programs may share it. */
#pragma once

#include "experiment/result.h"

/* NULL if there is none, or it cannot be read. */
Result *store_find(const Experiment *experiment);

bool store_save(const Result *result, GError **error);

/* The whole run with this id. */
Result *store_read(const char *id, GError **error);

typedef struct StoredRun {
    char *id;
    Result *head; /* from saved_run_read_head */
} StoredRun;

/* An array of StoredRun, newest first. Adds a message to `complaints` for each file that it cannot
 * read. It stops early once *cancel is set. */
GArray *store_list(GPtrArray *complaints, const atomic_bool *cancel);

/* The id of the run that others are compared with, or NULL. */
char *store_baseline(void);
bool store_set_baseline(const char *id, GError **error);
