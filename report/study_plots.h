/* Plots of the figures of study 1. */
#pragma once

#include "report/plot.h"
#include "study/result.h"

/* With 95% intervals (the paper's figure 7). */
Plot *study_band_plot(const StudyResult *result);

/* Residual variance against d, with the dimension estimates. */
Plot *study_residual_plot(const StudyResult *result);

/* A network's errors, step by step. */
Plot *training_plot(const char *subject, const float *training, const float *validation,
                    size_t steps);

typedef struct StudyPlots {
    const char *name;
    GPtrArray *(*make)(const StudyResult *result);
} StudyPlots;

/* Distortion by band, by azimuth and by elevation for each ear (the paper's figures 7 to 9) and by
 * subject; then residual variance. It ends with zeros. */
enum { PLOTS_BY_BAND, PLOTS_BY_AZIMUTH, PLOTS_BY_ELEVATION, PLOTS_BY_SUBJECT, PLOTS_OF_RESIDUAL };
extern const StudyPlots STUDY_PLOTS[];
