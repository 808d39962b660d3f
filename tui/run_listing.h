/* The saved runs, read on a thread of their own: the workers may all be busy for minutes. */
#pragma once

#include "experiment/store.h"
#include "report/table.h"

typedef struct RunListing {
    Engine *engine; /* is signalled when it is ready */
    GThread *thread;
    atomic_bool cancel, is_ready;

    /* Once it is ready. */
    GArray *runs; /* of StoredRun */
    GPtrArray *complaints;
    char *baseline; /* its id, or NULL */
    Table *table;
} RunListing;

RunListing *run_listing_start(Engine *engine);
void run_listing_free(RunListing *listing);
