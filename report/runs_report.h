/* Saved runs as tables. */
#pragma once

#include "experiment/store.h"
#include "report/table.h"

/* A row for each of an array of StoredRun. `baseline` is an id, or NULL. */
Table *runs_table(const GArray *runs, const char *baseline);

/* A run's overall scores and, if there is a baseline, the paired t-test against it of each row that
 * both have. */
Table *comparison_table(const Result *result, const Result *baseline);
