#include "tests/support/audio.h"

#include <sndfile.h>

Matrix read_audio(const char *path)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    check(file, "%s: %s", path, sf_strerror(NULL));
    const size_t length = (size_t)info.frames, channels = (size_t)info.channels;
    const Matrix frames = {.data = g_new(float, (length * channels)),
                           .rows = length,
                           .cols = channels,
                           .stride = channels};
    check_that(sf_readf_float(file, frames.data, info.frames) == info.frames &&
               sf_close(file) == 0);
    return frames;
}

double audio_energy(Matrix frames)
{
    double energy = 0;
    for (size_t i = 0; i < frames.rows * frames.cols; i++)
        energy += frames.data[i] * frames.data[i];
    return energy;
}

double audio_peak(Matrix frames)
{
    double peak = 0;
    for (size_t i = 0; i < frames.rows * frames.cols; i++)
        peak = fmax(peak, fabs((double)frames.data[i]));
    return peak;
}
