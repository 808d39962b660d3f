#include "base/fourier.h"

#include "base/memory.h"

#include <pthread.h>

/* FFTW's planner is one global that only a thread at a time may use. */
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

Fourier *fourier_new(size_t length)
{
    Fourier *fourier = g_new0(Fourier, 1);
    fourier->length = length;
    fourier->samples = array_new0(float, length);
    fourier->bins = array_new0(float complex, length / 2 + 1);
    pthread_mutex_lock(&planner_lock);
    /* A measured plan would differ from run to run, and so would the last bits of the results. */
    fourier->forward =
        fftwf_plan_dft_r2c_1d((int)length, fourier->samples, fourier->bins, FFTW_ESTIMATE);
    fourier->backward =
        fftwf_plan_dft_c2r_1d((int)length, fourier->bins, fourier->samples, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner_lock);
    return fourier;
}

void fourier_free(Fourier *fourier)
{
    pthread_mutex_lock(&planner_lock);
    fftwf_destroy_plan(fourier->forward);
    fftwf_destroy_plan(fourier->backward);
    pthread_mutex_unlock(&planner_lock);
    g_free(fourier->samples);
    g_free(fourier->bins);
    g_free(fourier);
}

void fourier_forward(const Fourier *fourier)
{
    fftwf_execute(fourier->forward);
}

void fourier_backward(const Fourier *fourier)
{
    fftwf_execute(fourier->backward);
}

void fourier_delay(const Fourier *fourier, double samples)
{
    const double complex step = cexp(-2 * I * G_PI * samples / (double)fourier->length);
    double complex turn = 1;
    for (size_t bin = 0; bin <= fourier->length / 2; bin++, turn *= step)
        fourier->bins[bin] *= (float complex)turn;
}
