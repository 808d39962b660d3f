/* Minimum phase by folding the real cepstrum (Oppenheim and Schafer, Discrete-Time Signal
 * Processing), plus a delay (Kistler and Wightman, J. Acoust. Soc. Am. 91, 1992). The transform is
 * the one that defines the spectra, so the responses have those exactly. */
#include "audio/synthesis.h"

#include "base/fourier.h"
#include "hrtf/itd.h"

#include <math.h>
#include <string.h>

enum { LENGTH = SYNTHESIS_LENGTH, BINS = LENGTH / 2 + 1, CHUNK_DIRECTIONS = 64 };

/* Sound reaches the middle of the head after CENTRE_SAMPLES. That leaves the nearer ear room for
 * the ripple before a fractional delay. */
static const double CENTRE_SAMPLES = 48, MOST_ITD_US = 1800;
static const double ITD_TOLERANCE_US = 0.5;
enum { ITD_TRIES = 4 };

/* The bass gets its own time difference, as read at one bin. That fades out round BASS_BINS, slowly
 * enough for its ripple to fit before the sound. */
enum { BASS_READ_BIN = 3, BASS_BINS = 9, BASS_END_BIN = 2 * BASS_BINS };

/* Above the band the level falls by this times the square of the bins passed. Measured responses
 * die away about as fast, so the ratio of the ears' whole energies stays as theirs is. */
static const float FALL_DB = 0.08F;

static float level_db_at(const float *spectrum_db, size_t bins, size_t bin)
{
    const size_t first = spectrum_first_bin(bins), last = first + bins - 1;
    const float beyond = (float)(MAX(bin, FULL_BINS) - FULL_BINS);
    return spectrum_db[CLAMP(bin, first, last) - first] - FALL_DB * beyond * beyond;
}

/* Sets `transfer` to e^z / LENGTH for each z of `logarithms`, as the 128th power of a short series.
 * Both hold real and imaginary parts in turn. cexpf would take longer than all the transforms. */
KERNEL static void exponentiate(const float *restrict logarithms, float *restrict transfer)
{
    enum { SQUARINGS = 7, TERMS = 6 };
    for (size_t bin = 0; bin < BINS; bin++) {
        const float x = logarithms[2 * bin] / (1 << SQUARINGS),
                    y = logarithms[2 * bin + 1] / (1 << SQUARINGS);
        float real = 1, imaginary = 0;
        UNROLL
        for (int term = TERMS; term > 0; term--) {
            const float next = 1 + (real * x - imaginary * y) * (1 / (float)term);
            imaginary = (real * y + imaginary * x) * (1 / (float)term);
            real = next;
        }
        UNROLL
        for (int i = 0; i < SQUARINGS; i++) {
            const float next = real * real - imaginary * imaginary;
            imaginary *= 2 * real;
            real = next;
        }
        transfer[2 * bin] = real / LENGTH;
        transfer[2 * bin + 1] = imaginary / LENGTH;
    }
}

static void make_minimum_phase(const float *spectrum_db, size_t bins, const Fourier *fourier,
                               float complex *transfer)
{
    for (size_t bin = 0; bin < BINS; bin++)
        fourier->bins[bin] = level_db_at(spectrum_db, bins, bin) * (float)(G_LN10 / 20 / LENGTH);
    fourier_backward(fourier);
    for (size_t i = 1; i < LENGTH / 2; i++) {
        fourier->samples[i] *= 2;
        fourier->samples[LENGTH - i] = 0;
    }
    fourier_forward(fourier);
    exponentiate((const float *)fourier->bins, (float *)transfer);
}

/* What one thread needs to make the pair of responses of a direction. */
typedef struct PairMaker {
    const Responses *responses;
    const Fourier *fourier;
    const ItdMeter *meter;
    size_t direction;
    double bass_us; /* NAN to leave the bass as it falls */
    float complex transfers[EAR_COUNT][BINS];
} PairMaker;

/* In radians a bin: how much more the left ear's bass must lag than the right's. */
static double bass_shortfall(const PairMaker *pair, double lag_us)
{
    const double radians_per_us = 2 * G_PI * SPECTRUM_RATE_HZ / LENGTH / 1e6;
    const double own = cargf(pair->transfers[EAR_RIGHT][BASS_READ_BIN] *
                             conjf(pair->transfers[EAR_LEFT][BASS_READ_BIN]));
    return (pair->bass_us - lag_us) * radians_per_us - own / BASS_READ_BIN;
}

static void delay_bass(const Fourier *fourier, double radians_per_bin)
{
    for (size_t bin = 1; bin < BASS_END_BIN; bin++) {
        const double share = exp(-pow((double)bin / BASS_BINS, 4));
        fourier->bins[bin] *= cexpf(-I * (float)(share * radians_per_bin * (double)bin));
    }
}

static void store_with_lag(const PairMaker *pair, double lag_us)
{
    const double half = CLAMP(lag_us, -MOST_ITD_US, MOST_ITD_US) * SPECTRUM_RATE_HZ / 2e6;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        memcpy(pair->fourier->bins, pair->transfers[ear], sizeof pair->transfers[ear]);
        fourier_delay(pair->fourier, CENTRE_SAMPLES + (ear == EAR_LEFT ? half : -half));
        if (!isnan(pair->bass_us))
            delay_bass(pair->fourier,
                       bass_shortfall(pair, lag_us) * (ear == EAR_LEFT ? 0.5 : -0.5));
        fourier_backward(pair->fourier);
        memcpy(responses_at(pair->responses, ear, pair->direction), pair->fourier->samples,
               LENGTH * sizeof(float));
    }
}

/* A shadowed ear's response rises more slowly, so the difference is measured and put right. */
static void store_with_itd(const PairMaker *pair, double itd_us)
{
    double lag_us = itd_us;
    store_with_lag(pair, lag_us);
    for (int i = 0; i < ITD_TRIES; i++) {
        const double miss_us = itd_us - itd_meter_read_us(pair->meter, pair->direction);
        if (fabs(miss_us) < ITD_TOLERANCE_US)
            return;
        lag_us += miss_us;
        store_with_lag(pair, lag_us);
    }
}

typedef struct Synthesis {
    const Head *head;
    const Responses *responses;
    double bass_us;
} Synthesis;

static void synthesize_range(void *context, size_t first, size_t end)
{
    const Synthesis *job = context;
    g_autoptr(Fourier) fourier = fourier_new(LENGTH);
    g_autoptr(ItdMeter) meter = itd_meter_new(job->responses);
    PairMaker pair = {.responses = job->responses, .fourier = fourier, .meter = meter};
    for (pair.direction = first; pair.direction < end; pair.direction++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            make_minimum_phase(head_spectrum(job->head, ear, pair.direction),
                               job->head->spectra_db.cols, fourier, pair.transfers[ear]);
        pair.bass_us = job->bass_us * job->head->directions[pair.direction].y;
        store_with_itd(&pair, job->head->itds_us[pair.direction]);
    }
}

static Responses *silence_for(const Head *head, size_t length, double rate_hz)
{
    return responses_new(g_memdup2(head->directions, head->count * sizeof(Direction)), head->count,
                         length, rate_hz);
}

/* Samples one period of the same sum of sinusoids at another rate, by the Dirichlet kernel. Unlike
 * a resampler's filter, that leaves every bin as it is. */
static Responses *at_rate(const Head *head, const Responses *responses, double rate_hz)
{
    const double step = SPECTRUM_RATE_HZ / rate_hz, period = LENGTH / step;
    Responses *resampled = silence_for(head, round_up((size_t)ceil(period), VEC_LANES), rate_hz);
    g_auto(Matrix) kernel = matrix_new(resampled->samples.cols, LENGTH);
    for (size_t to = 0; (double)to < period; to++) {
        const double weight = step * fmin(period - (double)to, 1) / LENGTH;
        for (size_t from = 0; from < LENGTH; from++) {
            const double angle = G_PI * ((double)to * step - (double)from) / LENGTH;
            const double sum = fabs(angle) < 1e-9 ? LENGTH : sin(LENGTH * angle) / tan(angle);
            matrix_row(kernel, to)[from] = (float)(weight * sum);
        }
    }
    matrix_multiply(PRODUCT_A_BT, 1, responses->samples, kernel, 0, resampled->samples);
    return resampled;
}

Responses *synthesize(const Head *head, double bass_us, double rate_hz, const Work *work,
                      GError **error)
{
    g_autoptr(Responses) responses = silence_for(head, LENGTH, SPECTRUM_RATE_HZ);
    Synthesis job = {.head = head, .responses = responses, .bass_us = bass_us};
    if (!work_for_ranges(work, head->count, CHUNK_DIRECTIONS, synthesize_range, &job, error))
        return NULL;
    if (rate_hz == SPECTRUM_RATE_HZ)
        return g_steal_pointer(&responses);
    return at_rate(head, responses, rate_hz);
}
