/* Magnitude spectra in dB at 172 frequencies from 200 Hz to 15 kHz: bins 3 to 174 of a 512-point
 * transform at 44.1 kHz. */
#pragma once

#include "hrtf/responses.h"

#define SPECTRUM_BINS ((size_t)172)
#define SPECTRUM_STRIDE ((size_t)176)
enum { SPECTRUM_FIRST_BIN = 3, SPECTRUM_TRANSFORM = 512, SPECTRUM_RATE_HZ = 44100 };

INLINE double spectrum_frequency_hz(size_t bin)
{
    return (double)(SPECTRUM_FIRST_BIN + bin) * SPECTRUM_RATE_HZ / SPECTRUM_TRANSFORM;
}

/* How many bins lie below half the rate. Any others mean nothing. */
size_t spectrum_bins_at(double rate_hz);

/* Fails, naming `source`, unless that is all of them. */
bool spectrum_check_rate(double rate_hz, const char *source, GError **error);

/* Sets `spectra_db`, [ear and direction][bin], padding included. */
void spectra_of(const Responses *responses, Matrix spectra_db);
