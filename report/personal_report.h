/* What was found in a listener's measurements, and what they may expect. Texts are new. */
#pragma once

#include "base/json.h"
#include "experiment/personal.h"
#include "report/plot.h"
#include "report/table.h"

/* How many were used, and what was taken out of them. */
char *examination_summary(const Examination *examination);

/* An array of texts: one for each measurement that was set aside, up to a few, and one for the
 * rest. */
GPtrArray *examination_remarks(const Examination *examination);

json_t *examination_json(const Examination *examination);

/* A row a measurement. */
Table *examination_table(const Examination *examination);

/* A plot for each ear: one measurement before and after conditioning, and the mean there. */
GPtrArray *take_plots(const Examination *examination, size_t take, const Head *mean);

/* In full, and in a line. Simulated ears promise nothing. */
char *outlook_text(const Outlook *outlook, bool is_simulated);
char *outlook_line(const Outlook *outlook, bool is_simulated);
