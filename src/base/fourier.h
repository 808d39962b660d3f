/* Real Fourier transforms that any thread may set up and run. */
#pragma once

#include <complex.h>
#include <fftw3.h>
#include <glib.h>

typedef struct Fourier {
    size_t length;
    float *samples;      /* `length` of them */
    float complex *bins; /* length / 2 + 1 */
    fftwf_plan forward, backward;
} Fourier;

/* The samples are zero. */
Fourier *fourier_new(size_t length);
void fourier_free(Fourier *fourier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fourier, fourier_free)

/* Samples to bins, leaving the samples as they are. */
void fourier_forward(const Fourier *fourier);

/* Bins to `length` times the samples. It spoils the bins. */
void fourier_backward(const Fourier *fourier);

/* Delays the signal that the bins stand for by any number of samples, round the end. */
void fourier_delay(const Fourier *fourier, double samples);
