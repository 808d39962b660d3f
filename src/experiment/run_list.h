/* What the store holds, read a little at a time and the newest first, so that the top of a long
 * list can be shown at once. */
#pragma once

#include "experiment/store.h"

typedef struct StoredRun {
    const char *id; /* interned */
    int64_t modified_ns;
    Result *head; /* from saved_run_read_head; NULL until it is read, or if it cannot be */
    bool is_read;
} StoredRun;

/* It never changes, and is shared by counting references. */
typedef struct RunList {
    GArray *runs; /* of StoredRun */
    GHashTable *by_id;
    GPtrArray *sweeps;     /* of StoredSweep */
    GHashTable *names;     /* that users gave, by id */
    char *baseline;        /* its id, or NULL */
    GPtrArray *complaints; /* about the files that this step could not read */
    size_t unread;
} RunList;

/* The store as it is now, with all that `before` has read, if that is given, and about as much more
 * as the time allows. It is whole when no run is unread. */
RunList *run_list_next(const RunList *before, int64_t budget_us);

RunList *run_list_ref(const RunList *list);
void run_list_unref(RunList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunList, run_list_unref)

/* NULL if it has none. */
const Result *run_list_head(const RunList *list, const char *id);

/* What stands for a sweep where a run has its id. It is interned. */
const char *sweep_id_of(const StoredSweep *sweep);
