/* Plots of a result's figures. */
#pragma once

#include "experiment/result.h"
#include "report/plot.h"

/* A series in the style that a method has everywhere, or if there are too many methods for that, in
 * one that the plot does not have yet. ROW_OWN_EARS is what was measured. */
Series *plot_add_method(Plot *plot, const char *name, Mark mark, const char *method);

/* Such as "Spectral distortion (dB)". Free with g_free. */
char *quantity_axis_label(const Quantity *quantity);

/* With that on its y axis. Takes the title. */
Plot *quantity_plot_new(char *title, const char *x_label, const Quantity *quantity);

/* How far from a tick one of so many series stands, so that they do not cover each other. */
double dodge(size_t index, size_t count);

/* Fixes the vertical range if a few points run far above the rest, as lmmse does where the
 * measurements equal the training subjects in number. Those are then marked at the edge. */
void plot_spare_runaways(Plot *plot);

/* `stem` for spectral distortion, and such as stem-lsd for the others. Free with g_free. */
char *quantity_file_name(const char *stem, const Quantity *quantity);

/* Free with g_free. */
char *title_against(const Quantity *quantity, const char *variable);

/* With 95% intervals (Grijalva's figure 7). The count is 0 in study 1. */
Plot *band_plot_at(const Result *result, size_t count);
Plot *band_plot(const Result *result);

/* A score against the number of measurements (Romigh's figure 1). */
Plot *count_plot(const Result *result, const Quantity *quantity);

/* A score of study 1, with a point for each method. */
Plot *method_plot(const Result *result, const Quantity *quantity);

/* Whichever of those two suits the study, and the same for what must stand beside the score. */
GPtrArray *quantity_plots(const Result *result, const Quantity *quantity);

Plot *subject_plot(const Result *result, const Quantity *quantity, size_t count);

/* Residual variance against d, with the dimension estimates. */
Plot *residual_plot(const Result *result);

/* A network's errors, step by step. */
Plot *training_plot(const char *subject, const float *training, const float *validation,
                    size_t steps);

typedef struct StudyPlots {
    const char *name;
    GPtrArray *(*make)(const Result *result);
} StudyPlots;

/* Of study 1: distortion by band, by azimuth and by elevation for each ear (Grijalva's figures 7 to
 * 9) and by subject; then residual variance. It ends with zeros. */
enum { PLOTS_BY_BAND, PLOTS_BY_AZIMUTH, PLOTS_BY_ELEVATION, PLOTS_BY_SUBJECT, PLOTS_OF_RESIDUAL };
extern const StudyPlots STUDY_PLOTS[];
