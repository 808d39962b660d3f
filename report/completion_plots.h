/* One subject's head as a method of study 2 completes it, and where to measure. */
#pragma once

#include "experiment/experiment.h"
#include "report/plot.h"
#include "report/table.h"

typedef struct Preview {
    const Cohort *cohort;
    const char *subject, *method;
    bool is_leaked, is_levelled;
    const GArray *measured;
    const Head *truth, *guess;
} Preview;

enum { PREVIEW_REQUESTS = 2 };

/* Sets the requests for a tested subject, by its place among those, at one count. */
void preview_requests(const Experiment *experiment, const Method *method, size_t subject,
                      size_t count, Request *requests);

/* From a finished run of them. */
Preview preview_of(const Experiment *experiment, const Run *run);

/* The sphere, with the measured directions and the error at the others. */
Plot *preview_map_plot(const Preview *preview, Ear ear);

/* The measured median plane beside the predicted. */
GPtrArray *preview_median_plots(const Preview *preview, Ear ear);

/* Adds the predicted one to an array, after the measured if the array is empty. With several
 * methods, that is Romigh's figure 2. */
void preview_add_median_plot(GPtrArray *plots, const Preview *preview, Ear ear);

/* Likewise, to the array's one plot of the spectra at one of the cohort's directions. */
void preview_add_spectrum(GPtrArray *plots, const Preview *preview, Ear ear, size_t direction);

/* The request for the order in which to measure a new listener. */
Request plan_request(const Experiment *experiment);

/* Directions of the cohort, as a table that is also a layout. */
Table *directions_table(const Cohort *cohort, const GArray *directions, size_t count);
