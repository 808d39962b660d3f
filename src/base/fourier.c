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
    pthread_mutex_unlock(&planner_lock);
    return fourier;
}

void fourier_free(Fourier *fourier)
{
    pthread_mutex_lock(&planner_lock);
    fftwf_destroy_plan(fourier->forward);
    pthread_mutex_unlock(&planner_lock);
    g_free(fourier->samples);
    g_free(fourier->bins);
    g_free(fourier);
}

void fourier_forward(const Fourier *fourier)
{
    fftwf_execute(fourier->forward);
}
