/* The guided tour from the Swiss roll to HRTFs. Each step is a real run, and its text is filled in
 * from that run's figures. */
#pragma once

#include "engine/run.h"
#include "report/cloud.h"

size_t tour_length(void);
const char *tour_title(size_t step);

/* Changes `settings`, which start as the defaults, to the step's, and returns its array of Job;
 * NULL if the data does not allow it. */
GArray *tour_jobs(const Dataset *dataset, size_t step, Settings *settings, GError **error);

/* Both from the step's finished run. */
GPtrArray *tour_plots(const Dataset *dataset, size_t step, const Run *run, const Camera *camera);
char *tour_text(const Dataset *dataset, size_t step, const Run *run);
