/* Heard against true polar angle in the median plane, by the localization model. Front-back
 * confusions lie off the diagonal. */
#pragma once

#include "experiment/experiment.h"
#include "report/plot.h"

/* For the test subjects of a fold. `count` is of measurements, or 0 in study 1. */
Request hearing_request(const Experiment *experiment, const Method *method, size_t fold,
                        size_t count);

/* From a finished run of that: through own ears, the mean and the method, for one of those subjects
 * by its place in the cohort. */
GPtrArray *hearing_plots(const Experiment *experiment, const Run *run, size_t subject);
