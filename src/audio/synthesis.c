#include "audio/synthesis.h"

#include "base/fourier.h"
#include "hrtf/onset.h"

#include <math.h>
#include <string.h>

/* The cepstrum needs a transform much longer than the response. The lead leaves room for the ripple
 * before a fractional delay. */
enum { TRANSFORM = 2048, LEAD_SAMPLES = 24, FADE_SAMPLES = 32, TREBLE_BINS = 8 };
enum { ONSET_CORRECTIONS = 2 };
static const double HEADROOM_DB = 0.5, TREBLE_SETTLES_HZ = 17000, TREBLE_FALL_DB = 18;

typedef struct Synthesis {
    const Head *head;
    const Responses *responses;
    double bass_db, gain_db;
} Synthesis;

/* A head is small beside a long wave, so all directions meet in one level at 0 Hz. Above the last
 * bin the level settles at the mean of the last few, and falls away by half the rate. */
static double level_at(const Synthesis *job, const float *spectrum_db, double treble_db, double hz)
{
    const double first_hz = spectrum_frequency_hz(PAPER_BINS, 0),
                 last_hz = spectrum_frequency_hz(PAPER_BINS, PAPER_BINS - 1);
    if (hz <= first_hz)
        return job->bass_db + (spectrum_db[0] - job->bass_db) * pow(sin(G_PI_2 * hz / first_hz), 2);
    if (hz >= last_hz) {
        const double settled = MIN((hz - last_hz) / (TREBLE_SETTLES_HZ - last_hz), 1),
                     beyond = (hz - last_hz) / (job->responses->rate_hz / 2 - last_hz);
        return spectrum_db[PAPER_BINS - 1] * (1 - settled) + treble_db * settled -
               TREBLE_FALL_DB * beyond * beyond;
    }
    /* Cubic, since the corners of a broken line would ring for longer than the response. */
    const double place = (hz - first_hz) / (last_hz - first_hz) * (PAPER_BINS - 1),
                 share = place - floor(place);
    const size_t bin = MIN((size_t)place, PAPER_BINS - 2);
    const double before = spectrum_db[MAX(bin, 1) - 1], low = spectrum_db[bin],
                 high = spectrum_db[bin + 1], after = spectrum_db[MIN(bin + 2, PAPER_BINS - 1)];
    return low + share / 2 *
                     (high - before +
                      share * (2 * before - 5 * low + 4 * high - after +
                               share * (3 * (low - high) + after - before)));
}

/* Leaves the transfer function in the bins, by folding the cepstrum. */
static void make_minimum_phase(const Synthesis *job, const float *spectrum_db,
                               const Fourier *fourier)
{
    double treble_db = 0;
    for (size_t bin = PAPER_BINS - TREBLE_BINS; bin < PAPER_BINS; bin++)
        treble_db += spectrum_db[bin] / TREBLE_BINS;
    for (size_t bin = 0; bin <= TRANSFORM / 2; bin++) {
        const double level_db =
            job->gain_db + level_at(job, spectrum_db, treble_db,
                                    (double)bin * job->responses->rate_hz / TRANSFORM);
        fourier->bins[bin] = (float)(MAX(level_db, -120) * G_LN10 / 20 / TRANSFORM);
    }
    fourier_backward(fourier);
    for (size_t i = 1; i < TRANSFORM / 2; i++) {
        fourier->samples[i] *= 2;
        fourier->samples[TRANSFORM - i] = 0;
    }
    fourier_forward(fourier);
    for (size_t bin = 0; bin <= TRANSFORM / 2; bin++)
        fourier->bins[bin] = cexpf(fourier->bins[bin]) / TRANSFORM;
}

static void store_delayed(const Fourier *fourier, const float complex *bins, double delay,
                          float *samples)
{
    memcpy(fourier->bins, bins, (TRANSFORM / 2 + 1) * sizeof *bins);
    fourier_delay(fourier, delay);
    fourier_backward(fourier);
    for (size_t i = 0; i < SYNTHESIS_LENGTH; i++)
        samples[i] = fourier->samples[i] * MIN((float)(SYNTHESIS_LENGTH - i) / FADE_SAMPLES, 1);
}

static void synthesize_range(void *context, size_t first, size_t end)
{
    const Synthesis *job = context;
    const double samples_per_us = job->responses->rate_hz / 1e6;
    g_autoptr(Fourier) fourier = fourier_new(TRANSFORM);
    float complex bins[TRANSFORM / 2 + 1];
    for (size_t i = first * EAR_COUNT; i < end * EAR_COUNT; i++) {
        const size_t direction = i / EAR_COUNT;
        const Ear ear = i % EAR_COUNT;
        const double lag =
            job->head->itds_us[direction] * samples_per_us * (ear == EAR_LEFT ? 1 : -1);
        const double onset = LEAD_SAMPLES + CLAMP(lag, 0, SYNTHESIS_LENGTH / 4.0);
        float *samples = responses_at(job->responses, ear, direction);
        make_minimum_phase(job, matrix_row(head_ear(job->head, ear), direction), fourier);
        memcpy(bins, fourier->bins, sizeof bins);
        /* A shadowed ear's response rises more slowly, so the onset is measured and put right. */
        double delay = onset;
        store_delayed(fourier, bins, delay, samples);
        for (int pass = 0; pass < ONSET_CORRECTIONS; pass++) {
            delay += onset - onset_us(job->responses, ear, direction) * samples_per_us;
            store_delayed(fourier, bins, delay, samples);
        }
    }
}

Responses *synthesize(const Head *head, double rate_hz, const Work *work, GError **error)
{
    const Matrix spectra_db = head->spectra_db;
    g_autoptr(Responses) responses =
        responses_new(g_memdup2(head->directions, head->count * sizeof(Direction)), head->count,
                      SYNTHESIS_LENGTH, rate_hz);
    Synthesis job = {head, responses, 0, INFINITY};
    for (size_t row = 0; row < spectra_db.rows; row++) {
        job.bass_db += matrix_row(spectra_db, row)[0] / (double)spectra_db.rows;
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            job.gain_db = MIN(job.gain_db, -HEADROOM_DB - matrix_row(spectra_db, row)[bin]);
    }
    return work_for_ranges(work, head->count, 64, synthesize_range, &job, error)
               ? g_steal_pointer(&responses)
               : NULL;
}
