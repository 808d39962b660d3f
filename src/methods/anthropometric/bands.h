/* Which frequencies of the training spectra study 1 learns from, and how finely. */
#pragma once

#include "hrtf/heads.h"
#include "settings/settings.h"

/* One band, or several sub-bands that are each embedded and predicted alone. */
extern const Setting SETTING_BAND;

/* The one of those in hand, for the stages. */
extern const Setting SETTING_SUB_BAND;

/* A new list of values for that, rising. */
char **sub_bands(Settings settings);

/* Columns of spectra in the full band. */
typedef struct Bins {
    size_t first, count;
} Bins;

Bins sub_band_bins(Settings settings);

/* Outside all the sub-bands, sets each head's spectra to `mean_db`, [ear and direction][bin]. */
void fill_outside_band(Settings settings, Matrix mean_db, const Heads *heads);

extern const Setting SETTING_SMOOTHING;

/* Takes some bins from spectra in the full band, smoothed if the settings say so. */
typedef struct BandFilter {
    Bins bins;
    Matrix weights; /* [bin taken][bin of the full band]; empty without smoothing */
} BandFilter;

BandFilter band_filter_new(Settings settings, Bins bins);
void band_filter_clear(BandFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BandFilter, band_filter_clear)

/* Sets `taken_db`, padding included. */
void band_filter_apply(const BandFilter *filter, Matrix spectra_db, Matrix taken_db);
