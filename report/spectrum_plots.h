/* Plots of spectra. */
#pragma once

#include "engine/run.h"
#include "report/plot.h"

/* Takes the title. */
Plot *spectrum_plot(char *title);
void spectrum_plot_add(Plot *plot, const char *name, size_t style, const float *spectrum_db);

/* Frequency by elevation, where the pinna's notches show as dark tracks. `spectra_db` has a row for
 * each of evenly spaced elevations. Takes the title. */
Plot *notch_plot(char *title, Matrix spectra_db, double first_elevation_deg,
                 double last_elevation_deg);

/* Gives all of an array of notch plots the first one's scale. */
void notch_plots_share_scale(const GPtrArray *plots);

/* The spectra of one ear, [direction][bin], by name. */
typedef struct EarSpectra {
    const char *name;
    Matrix spectra_db;
} EarSpectra;

typedef enum { SPECTRA_AS_THEY_ARE, SPECTRA_IN_PARTS, SPECTRA_BY_ELEVATION } SpectraDisplay;

/* An array of plots that compare some ears at one direction of the grid, or at its azimuth. */
GPtrArray *ear_plots(const Grid *grid, const EarSpectra *ears, size_t count, size_t direction,
                     SpectraDisplay display);

/* A job for the next function: the fold, its means and a condition's predictions. */
Job test_subject_job(size_t condition, size_t fold);

/* Measured, predicted and mean for one ear of a test subject of the run's first job; NULL until the
 * job is done. */
GPtrArray *test_subject_plots(const Run *run, size_t subject, Ear ear, size_t direction,
                              SpectraDisplay display);
