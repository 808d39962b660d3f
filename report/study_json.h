/* The figures of study 1 for scripts. */
#pragma once

#include "report/json.h"
#include "report/table.h"
#include "study/result.h"

json_t *study_as_json(const StudyResult *result);

/* An object of seconds by phase, from engine_times. */
json_t *json_seconds(const GArray *times, double total_seconds);

/* The numbers under a report's "results" and "tests", one a row. */
Table *json_as_tidy_table(const json_t *report, const char *heading);
