/* Plots of spectra. */
#pragma once

#include "experiment/result.h"
#include "report/plot.h"

/* Takes the title. */
Plot *spectrum_plot(char *title);

/* A name that is a method's gets that method's style instead. `bins` is PAPER_BINS, as it is in the
 * second function, or FULL_BINS. */
void spectrum_plot_add_band(Plot *plot, const char *name, size_t style, const float *spectrum_db,
                            size_t bins);
void spectrum_plot_add(Plot *plot, const char *name, size_t style, const float *spectrum_db);

/* With the levels of some neighbouring bins. */
void spectrum_series_fill(const Series *series, const float *levels_db, double first_hz,
                          size_t count);

/* Frequency by elevation, where the pinna's notches show as dark tracks. `spectra_db` has a row for
 * each of evenly spaced elevations. Takes the title. */
Plot *notch_plot(char *title, Matrix spectra_db, double first_elevation_deg,
                 double last_elevation_deg);

/* Gives all of an array of notch plots the first one's scale. */
void notch_plots_share_scale(const GPtrArray *plots);

/* The spectra of one ear, [direction][bin] in either band, by name. */
typedef struct EarSpectra {
    const char *name;
    Matrix spectra_db;
} EarSpectra;

typedef enum { SPECTRA_AS_THEY_ARE, SPECTRA_IN_PARTS, SPECTRA_BY_ELEVATION } SpectraDisplay;

/* An array of plots that compare some ears at one direction of the grid, or at its azimuth. */
GPtrArray *ear_plots(const Grid *grid, const EarSpectra *ears, size_t count, size_t direction,
                     SpectraDisplay display);

/* Databases differ in level by up to 30 dB, which would hide all else. So across laboratories a
 * prediction is drawn at the measured ear's mean level, and its subtitle ends with this. */
#define LEVELLED_NOTE ", levels matched"

/* A new matrix in the papers' band: the spectra with the mean level of the reference. */
Matrix spectra_at_level_of(Matrix spectra_db, Matrix reference_db);

enum { TEST_SUBJECT_REQUESTS = 3 };

/* Sets the requests for the next function: a fold of study 1, with a method's predictions. */
void test_subject_requests(const Experiment *experiment, const Method *method, size_t fold,
                           Request *requests);

/* Measured, predicted and mean for one ear of the fold's test subject, by its place in the cohort.
 * The run has finished. */
GPtrArray *test_subject_plots(const Run *run, size_t subject, Ear ear, size_t direction,
                              SpectraDisplay display);
