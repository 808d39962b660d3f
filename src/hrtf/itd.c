/* The lag of the greatest cross-correlation between the ears' Hilbert envelopes below 3 kHz, as the
 * LAP 2024 challenge has it, but refined between samples. The filter and the Hilbert transform work
 * on the spectrum, and only its low end is transformed back, which decimates the envelopes. */
#include "hrtf/itd.h"

#include "base/fourier.h"

#include <math.h>
#include <string.h>

/* The envelopes have at least this rate, at which the lags reach 2 to 3 ms either way. */
enum { ENVELOPE_RATE_HZ = 11025, LAGS = 64, FILTER_ORDER = 10, NEWTON_STEPS = 3 };
static const double CUTOFF_HZ = 3000;

struct ItdMeter {
    const Responses *responses;
    size_t decimation;
    Fourier *whole, *in_phase, *quadrature;
    float complex *filter; /* for the bins of the last two */
    Matrix envelopes;      /* [ear][time], with LAGS / 2 zeros at each end */
};

/* A digital Butterworth low-pass: the analogue one at the frequency that the bilinear map gives. */
static double complex low_pass_at(double hz, double rate_hz)
{
    const double complex s = I * tan(G_PI * hz / rate_hz) / tan(G_PI * CUTOFF_HZ / rate_hz);
    double complex denominator = 1;
    for (int pole = 1; pole < FILTER_ORDER; pole += 2)
        denominator *= s * s + 2 * sin(G_PI_2 * pole / FILTER_ORDER) * s + 1;
    return 1 / denominator;
}

ItdMeter *itd_meter_new(const Responses *responses)
{
    const size_t decimation = MAX((size_t)(responses->rate_hz / ENVELOPE_RATE_HZ), 1);
    size_t length = LAGS;
    while (length * decimation < responses->samples.cols)
        length *= 2;
    ItdMeter *meter = g_new(ItdMeter, 1);
    *meter = (ItdMeter){.responses = responses,
                        .decimation = decimation,
                        .whole = fourier_new(length * decimation),
                        .in_phase = fourier_new(length),
                        .quadrature = fourier_new(length),
                        .filter = g_new0(float complex, length / 2 + 1),
                        .envelopes = matrix_new(EAR_COUNT, length + LAGS)};
    const double bin_hz = responses->rate_hz / (double)meter->whole->length;
    for (size_t bin = 0; bin < length / 2; bin++)
        meter->filter[bin] = (float complex)low_pass_at((double)bin * bin_hz, responses->rate_hz);
    return meter;
}

void itd_meter_free(ItdMeter *meter)
{
    fourier_free(meter->whole);
    fourier_free(meter->in_phase);
    fourier_free(meter->quadrature);
    g_free(meter->filter);
    matrix_clear(&meter->envelopes);
    g_free(meter);
}

/* The product is spelled out because C's own checks for infinities, and so is not vectorized. */
KERNEL static void filter_bins(const ItdMeter *meter)
{
    const float *restrict bins = (const float *)meter->whole->bins;
    const float *restrict filter = (const float *)meter->filter;
    float *restrict in_phase = (float *)meter->in_phase->bins;
    float *restrict quadrature = (float *)meter->quadrature->bins;
    for (size_t i = 0; i <= meter->in_phase->length; i += 2) {
        const float real = bins[i] * filter[i] - bins[i + 1] * filter[i + 1];
        const float imaginary = bins[i] * filter[i + 1] + bins[i + 1] * filter[i];
        in_phase[i] = real;
        in_phase[i + 1] = imaginary;
        quadrature[i] = imaginary;
        quadrature[i + 1] = -real;
    }
}

KERNEL static void store_magnitudes(const float *restrict real, const float *restrict imaginary,
                                    size_t count, float *restrict magnitudes)
{
    for (size_t i = 0; i < count; i++)
        magnitudes[i] = sqrtf(real[i] * real[i] + imaginary[i] * imaginary[i]);
}

KERNEL static size_t loudest_sample(const float *samples, size_t stride)
{
    Vec most = {0};
    for (size_t i = 0; i < stride; i += VEC_LANES)
        most = vec_max(most, vec_load(samples + i) * vec_load(samples + i));
    const float peak = -vec_least(-most);
    size_t time = 0;
    while (time + 1 < stride && samples[time] * samples[time] < peak)
        time++;
    return time;
}

/* Returns by how many samples the envelope is early. That puts one of its own samples at the
 * response's peak, so that a delay gives the same result stored apart as within the response. */
static size_t find_envelope(const ItdMeter *meter, Ear ear, size_t direction)
{
    const size_t length = meter->in_phase->length, taps = meter->responses->samples.cols;
    const float *response = responses_at(meter->responses, ear, direction);
    const size_t early =
        loudest_sample(response, meter->responses->samples.stride) % meter->decimation;
    float *turned = meter->whole->samples, *envelope = matrix_row(meter->envelopes, ear) + LAGS / 2;
    memcpy(turned, response + early, (taps - early) * sizeof *turned);
    memset(turned + taps - early, 0, (meter->whole->length - taps) * sizeof *turned);
    memcpy(turned + meter->whole->length - early, response, early * sizeof *turned);
    fourier_forward(meter->whole);
    filter_bins(meter);
    fourier_backward(meter->in_phase);
    fourier_backward(meter->quadrature);
    store_magnitudes(meter->in_phase->samples, meter->quadrature->samples, length, envelope);
    return early;
}

/* Lag zero is in the middle. */
KERNEL static void correlate(const float *left, const float *right, size_t length,
                             float *correlation)
{
    Vec sums[LAGS / VEC_LANES] = {{0}};
    for (size_t time = 0; time < length; time++) {
        UNROLL
        for (size_t i = 0; i < LAGS / VEC_LANES; i++)
            sums[i] += right[time + LAGS / 2] * vec_load(left + time + i * VEC_LANES);
    }
    memcpy(correlation, sums, sizeof sums);
}

typedef struct Peak {
    double lag, height;
} Peak;

/* Where the quartic through the five values round `lag` peaks. A parabola through three is biased
 * by microseconds at this rate. */
static Peak peak_near(const float *correlation, size_t lag)
{
    const float *at = correlation + lag;
    const double odd_near = (at[1] - at[-1]) / 2.0, odd_far = (at[2] - at[-2]) / 2.0;
    const double even_near = (at[1] + at[-1]) / 2.0 - at[0],
                 even_far = (at[2] + at[-2]) / 2.0 - at[0];
    const double cubic = (odd_far - 2 * odd_near) / 6, quartic = (even_far - 4 * even_near) / 12;
    const double linear = odd_near - cubic, square = even_near - quartic;
    double x = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        const double slope = linear + x * (2 * square + x * (3 * cubic + x * 4 * quartic));
        const double curvature = 2 * square + x * (6 * cubic + x * 12 * quartic);
        if (curvature < 0)
            x -= slope / curvature;
    }
    x = CLAMP(x, -1, 1);
    return (Peak){.lag = (double)lag + x - LAGS / 2.0,
                  .height = at[0] + x * (linear + x * (square + x * (cubic + x * quartic)))};
}

/* The far ear can give two peaks of nearly one height, so each is refined before they
 * are compared. */
static double best_lag(const float *correlation)
{
    Peak best = {0};
    for (size_t lag = 2; lag < LAGS - 2; lag++) {
        const float height = correlation[lag];
        if (height < best.height / 2 || height < correlation[lag - 1] ||
            height <= correlation[lag + 1])
            continue;
        const Peak peak = peak_near(correlation, lag);
        if (peak.height > best.height)
            best = peak;
    }
    return best.lag;
}

double itd_meter_read_us(const ItdMeter *meter, size_t direction)
{
    const Responses *responses = meter->responses;
    float correlation[LAGS];
    const double left_early = (double)find_envelope(meter, EAR_LEFT, direction);
    const double right_early = (double)find_envelope(meter, EAR_RIGHT, direction);
    correlate(matrix_row(meter->envelopes, EAR_LEFT), matrix_row(meter->envelopes, EAR_RIGHT),
              meter->in_phase->length, correlation);
    const double within =
        best_lag(correlation) * (double)meter->decimation + left_early - right_early;
    const double stored =
        responses->delays[direction] - responses->delays[responses->direction_count + direction];
    return (within + stored) * 1e6 / responses->rate_hz;
}

void itds_of(const Responses *responses, float *itds_us)
{
    g_autoptr(ItdMeter) meter = itd_meter_new(responses);
    for (size_t direction = 0; direction < responses->direction_count; direction++)
        itds_us[direction] = (float)itd_meter_read_us(meter, direction);
}
