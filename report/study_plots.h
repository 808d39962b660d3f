/* Plots of the figures of study 1. */
#pragma once

#include "report/plot.h"
#include "study/result.h"

/* With 95% intervals (the paper's figure 7). */
Plot *study_band_plot(const StudyResult *result);

/* The paper's figures 8 and 9. */
Plot *study_azimuth_plot(const StudyResult *result, Ear ear);
Plot *study_elevation_plot(const StudyResult *result, Ear ear);

Plot *study_subject_plot(const StudyResult *result);

/* Residual variance against d, with the dimension estimates. */
Plot *study_residual_plot(const StudyResult *result);

/* A network's errors, step by step. */
Plot *training_plot(const char *subject, const float *training, const float *validation,
                    size_t steps);
