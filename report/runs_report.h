/* Saved runs as tables. */
#pragma once

#include "report/record.h"

/* A row for each of an array of Record. `baseline` may be NULL. */
Table *runs_table(const GPtrArray *records, const Record *baseline);

/* A run's overall scores and, if there is a baseline, the paired t-test against it of each row that
 * both have. */
Table *comparison_table(const Record *record, const Record *baseline);
