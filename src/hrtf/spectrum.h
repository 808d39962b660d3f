/* Magnitude spectra in dB, at the frequencies of a 512-point transform at 44.1 kHz. A spectrum
 * covers one of two bands, and its number of bins says which. */
#pragma once

#include "hrtf/responses.h"

/* The full band: bins 1 to 232, from 86 Hz to 20 kHz. */
#define FULL_BINS ((size_t)232)

/* The papers' band: bins 3 to 174, from 200 Hz to 15 kHz. */
#define PAPER_BINS ((size_t)172)
#define PAPER_STRIDE ((size_t)176)

enum {
    FULL_FIRST_BIN = 1,
    PAPER_FIRST_BIN = 3,
    SPECTRUM_TRANSFORM = 512,
    SPECTRUM_RATE_HZ = 44100
};

/* Where in the transform a spectrum of so many bins starts. */
INLINE size_t spectrum_first_bin(size_t bins)
{
    return bins == FULL_BINS ? FULL_FIRST_BIN : PAPER_FIRST_BIN;
}

INLINE double spectrum_frequency_hz(size_t bins, size_t bin)
{
    return (double)(spectrum_first_bin(bins) + bin) * SPECTRUM_RATE_HZ / SPECTRUM_TRANSFORM;
}

/* A view of a band within spectra that cover it. What follows a row of the view is not padding. */
INLINE Matrix spectra_in_band(Matrix spectra_db, size_t bins)
{
    return matrix_cols(spectra_db, spectrum_first_bin(bins) - spectrum_first_bin(spectra_db.cols),
                       bins);
}

/* Copies the bins that both have, between spectra of either band. A narrower `to` gets
 * its padding. */
void spectra_copy_band(Matrix from, Matrix to);

/* How many of a band's bins lie below half the rate. */
size_t spectrum_bins_at(size_t bins, double rate_hz);

/* Fails, naming `source`, unless that is all of the papers' band. */
bool spectrum_check_rate(double rate_hz, const char *source, GError **error);

/* Sets `spectra_db`, [ear and direction][bin], padding included. Bins above half the rate repeat
 * the last one below it. */
void spectra_of(const Responses *responses, Matrix spectra_db);
