/* The store as a list for people: a row for each run or sweep that has something of its own. */
#pragma once

#include "experiment/run_list.h"

/* A run's score in the list is one method's, at the fewest measured directions. */
typedef struct RunOrder {
    const Quantity *quantity;
    const char *method; /* NULL for the one that changed most or, in order of score, for the best */
    bool is_by_score;   /* otherwise the newest comes first */
} RunOrder;

/* A run, or a sweep with its best cell. It points into its RunList. */
typedef struct RunEntry {
    const char *id; /* interned */
    const Result *head;
    const StoredSweep *sweep;
    const char *name; /* that the user gave it, or NULL */
    int64_t saved_at_us;
    double score; /* NAN if it has none */
    Row row;      /* whose that is */

    const char *before_id; /* of the run before it, of the same study and data; or NULL */
    const Result *before;  /* its head */
    double change;         /* of the score since that run, or NAN */
} RunEntry;

/* A new array of those that have been read. A run is left out if it is a cell of a sweep, or if
 * another has all of its figures and more, unless it has a name or is the baseline. */
GArray *run_entries(const RunList *list, RunOrder order, const char *baseline_id);

/* A new array of the names of all the methods that such entries have. */
GPtrArray *run_entries_methods(const GArray *entries);
