#include "hrtf/onset.h"

#include <math.h>

KERNEL static float peak_of(const float *samples, size_t stride)
{
    Vec peak = {0};
    for (size_t i = 0; i < stride; i += VEC_LANES)
        peak = vec_max(peak, vec_max(vec_load(samples + i), -vec_load(samples + i)));
    return -vec_least(-peak);
}

double onset_us(const Responses *responses, Ear ear, size_t direction)
{
    const float *samples = responses_at(responses, ear, direction);
    const float threshold = 0.25F * peak_of(samples, responses->samples.stride);
    size_t time = 0;
    while (fabsf(samples[time]) < threshold)
        time++;
    const double before = time ? fabsf(samples[time - 1]) : 0, after = fabsf(samples[time]);
    const double onset = (double)time - 1 + (threshold - before) / (after - before);
    return (onset + responses->delays[ear * responses->direction_count + direction]) * 1e6 /
           responses->rate_hz;
}

double itd_us(const Responses *responses, size_t direction)
{
    return onset_us(responses, EAR_LEFT, direction) - onset_us(responses, EAR_RIGHT, direction);
}
