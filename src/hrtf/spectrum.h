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

/* Sets `spectra_db`, [ear and direction][bin], padding included. */
void spectra_of(const Responses *responses, Matrix spectra_db);
