/* Saved runs as tables. */
#pragma once

#include "report/run_entries.h"
#include "report/table.h"

/* What tells the entries of a list apart. */
typedef struct RunDifferences {
    bool has_data, has_study, has_day;
    GPtrArray *settings;
} RunDifferences;

RunDifferences run_differences(const GArray *entries);

/* What the list's table shows. */
typedef struct RunsPage {
    const RunList *list;
    const GArray *entries;
    const RunDifferences *differences;
    RunOrder order;
    const char *baseline; /* its id, or NULL */
    size_t first, end;    /* of the entries */
} RunsPage;

Table *runs_table(const RunsPage *page);

/* A run's scores and, unless `other` is NULL, the paired t-test against that run of each row that
 * both have. The title calls it by `noun`. */
Table *comparison_table(const Result *result, const Result *other, const char *noun,
                        const Quantity *quantity);
