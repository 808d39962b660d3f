/* The guided tour from the Swiss roll to HRTFs. Each step is a real run, and its text is filled in
 * from that run's figures. */
#pragma once

#include "experiment/experiment.h"
#include "report/cloud.h"

size_t tour_length(void);
const char *tour_title(size_t step);

/* Adds the step's to an array of Request, and sets the experiment if it has one. `settings` name
 * the data. Fails if that does not allow the step. */
bool tour_add_requests(Engine *engine, size_t step, Settings settings, Experiment *experiment,
                       GArray *requests, GError **error);

/* Both from the step's finished run. */
GPtrArray *tour_plots(const Experiment *experiment, size_t step, const Run *run,
                      const Camera *camera);
char *tour_text(const Experiment *experiment, size_t step, const Run *run);
