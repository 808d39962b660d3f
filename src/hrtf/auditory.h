/* Spectra as the inner ear resolves them. */
#pragma once

#include "hrtf/spectrum.h"

/* The bands are one equivalent rectangular bandwidth (ERB) apart, from 700 Hz to 18 kHz. */
enum { AUDITORY_BANDS = 28, AUDITORY_STEPS = AUDITORY_BANDS - 1 };

/* [bin][band]: the power response of each band's filter, for spectra of so many bins. */
Matrix auditory_filters(size_t bins);

/* [row][step]: the rise in dB from each band to the next. Spoils `spectra_db`, which must be from
 * matrix_new. */
Matrix auditory_steps(Matrix filters, Matrix spectra_db);
