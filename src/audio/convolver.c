/* Overlap-save, which lets two filters run on the same input for a cross-fade. */
#include "audio/convolver.h"

#include "base/fourier.h"

#include <math.h>
#include <soxr.h>
#include <string.h>

/* Room on both sides for the ripple of resampling and of a fractional delay. */
enum { MARGIN = 64 };

struct Convolver {
    const Responses *responses;
    double ratio; /* of the rates */
    double least_delay;
    size_t tail;
    Fourier *input, *output;
    size_t direction; /* of the filters; SIZE_MAX at first */
    float complex *filters[EAR_COUNT];
};

Convolver *convolver_new(const Responses *responses, double rate_hz)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < responses->samples.rows; row++) {
        least = MIN(least, responses->delays[row]);
        most = MAX(most, responses->delays[row]);
    }
    const double ratio = rate_hz / responses->rate_hz;
    const size_t tail =
        (size_t)ceil(((double)responses->samples.cols + 2 * MARGIN + most - least) * ratio);
    const size_t length = (size_t)1 << g_bit_storage(CONVOLVER_BLOCK + tail - 1),
                 bins = length / 2 + 1;
    Convolver *convolver = g_new(Convolver, 1);
    *convolver = (Convolver){.responses = responses,
                             .ratio = ratio,
                             .least_delay = least,
                             .tail = tail,
                             .input = fourier_new(length),
                             .output = fourier_new(length),
                             .direction = SIZE_MAX,
                             .filters = {g_new(float complex, bins), g_new(float complex, bins)}};
    return convolver;
}

void convolver_free(Convolver *convolver)
{
    fourier_free(convolver->input);
    fourier_free(convolver->output);
    g_free(convolver->filters[EAR_LEFT]);
    g_free(convolver->filters[EAR_RIGHT]);
    g_free(convolver);
}

size_t convolver_tail(const Convolver *convolver)
{
    return convolver->tail;
}

static void load_filter(const Convolver *convolver, Ear ear)
{
    const Responses *responses = convolver->responses;
    const Fourier *fourier = convolver->output;
    const size_t length = responses->samples.cols, padded_length = length + (size_t)2 * MARGIN;
    g_autofree float *padded = g_new0(float, padded_length);
    memcpy(padded + MARGIN, responses_at(responses, ear, convolver->direction),
           length * sizeof(float));
    memset(fourier->samples, 0, fourier->length * sizeof(float));
    soxr_oneshot(1, convolver->ratio, 1, padded, padded_length, NULL, fourier->samples,
                 convolver->tail, NULL, NULL, NULL, NULL);
    fourier_forward(fourier);
    fourier_delay(fourier,
                  (responses->delays[ear * responses->direction_count + convolver->direction] -
                   convolver->least_delay) *
                      convolver->ratio);
    /* Whatever rings on past the tail would wrap round and click at each block. */
    fourier_backward(fourier);
    const float scale =
        (float)(1 / convolver->ratio / (double)fourier->length / (double)fourier->length);
    for (size_t i = 0; i < fourier->length; i++)
        fourier->samples[i] *= i < convolver->tail ? scale : 0;
    fourier_forward(fourier);
    memcpy(convolver->filters[ear], fourier->bins,
           (fourier->length / 2 + 1) * sizeof(float complex));
}

/* The block's output for one ear, valid until the next call. */
static const float *filter_block(const Convolver *convolver, Ear ear)
{
    const size_t length = convolver->output->length;
    for (size_t bin = 0; bin <= length / 2; bin++)
        convolver->output->bins[bin] = convolver->input->bins[bin] * convolver->filters[ear][bin];
    fourier_backward(convolver->output);
    return convolver->output->samples + length - CONVOLVER_BLOCK;
}

void convolver_run(Convolver *convolver, Direction direction, const float *samples, float *frames)
{
    const size_t kept = convolver->input->length - CONVOLVER_BLOCK, before = convolver->direction;
    memmove(convolver->input->samples, convolver->input->samples + CONVOLVER_BLOCK,
            kept * sizeof(float));
    memcpy(convolver->input->samples + kept, samples, CONVOLVER_BLOCK * sizeof(float));
    fourier_forward(convolver->input);
    convolver->direction = direction_nearest(convolver->responses->directions,
                                             convolver->responses->direction_count, direction);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        if (before == SIZE_MAX)
            load_filter(convolver, ear);
        const float *output = filter_block(convolver, ear);
        for (size_t i = 0; i < CONVOLVER_BLOCK; i++)
            frames[EAR_COUNT * i + ear] = output[i];
        if (before == SIZE_MAX || before == convolver->direction)
            continue;
        load_filter(convolver, ear);
        output = filter_block(convolver, ear);
        for (size_t i = 0; i < CONVOLVER_BLOCK; i++) {
            const float share = ((float)i + 0.5F) / CONVOLVER_BLOCK;
            frames[EAR_COUNT * i + ear] +=
                share * share * (3 - 2 * share) * (output[i] - frames[EAR_COUNT * i + ear]);
        }
    }
}
