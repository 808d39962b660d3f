/* Heard against true polar angle in the median plane, by the localization model. Front-back
 * confusions lie off the diagonal. */
#pragma once

#include "experiment/hearing.h"
#include "report/plot.h"

/* From a finished run of hearing_request: through own ears, the mean and the method, for one
 * test subject by its place in the cohort. */
GPtrArray *hearing_plots(const Experiment *experiment, const Run *run, size_t subject);
