/* Small steps between our values and Jansson's. A figure that is not finite is null. */
#pragma once

#include "report/table.h"
#include "study/origin.h"
#include "study/setting.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *json_figure(double value);
json_t *json_figures(const double *values, size_t count);

/* A string from any bytes. */
json_t *json_text(const char *text);

/* The settings that serve `purposes`, each as its option takes it; numbers are numbers. */
json_t *json_settings(const Settings *settings, unsigned purposes);

json_t *json_dataset(const Origin *origin);

/* The numbers under a report's "results" and "tests", one a row. `heading` says what has them. */
Table *json_as_tidy_table(const json_t *report, const char *heading);

/* Every number in it, one a row. */
Table *json_as_figures(json_t *json);

/* An object for each row, by the headings. */
json_t *json_rows(const Table *table);
