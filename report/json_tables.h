/* Between JSON and tables. */
#pragma once

#include "base/json.h"
#include "report/table.h"

/* The numbers under a report's "results" and "tests", one a row. `heading` says what has them. */
Table *json_as_tidy_table(const json_t *report, const char *heading);

/* Every number in it, one a row. */
Table *json_as_figures(json_t *json);

/* An object for each row, by the headings. */
json_t *json_rows(const Table *shown);
