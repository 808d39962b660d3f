/* Saved runs as tables. */
#pragma once

#include "experiment/run_list.h"
#include "report/table.h"

/* A run's score in the list is one method's, at the fewest measurements. */
typedef struct RunOrder {
    const Quantity *quantity;
    const Method *method; /* NULL for each run's best */
    bool is_by_score;     /* otherwise the newest comes first */
} RunOrder;

/* A run, or a sweep with its best cell. It points into its RunList. */
typedef struct RunEntry {
    const char *id; /* interned */
    const Result *head;
    const StoredSweep *sweep;
    int64_t saved_at_us;
    double score; /* NAN if it has none */
    Row row;      /* whose that is */
} RunEntry;

/* A new array of those that have been read. */
GArray *run_entries(const RunList *list, RunOrder order);

/* What the list's table shows. */
typedef struct RunsPage {
    const RunList *list;
    const GArray *entries;
    RunOrder order;
    const char *baseline; /* its id, or NULL */
    size_t first, end;    /* of the entries */
} RunsPage;

Table *runs_table(const RunsPage *page);

/* A run's scores and, if there is a baseline, the paired t-test against it of each row that both
 * have. */
Table *comparison_table(const Result *result, const Result *baseline, const Quantity *quantity);
