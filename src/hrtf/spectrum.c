#include "hrtf/spectrum.h"

#include "base/fourier.h"
#include "hrtf/decibels.h"

#include <string.h>

/* `bins` holds real and imaginary parts in turn, of which the first `valid` mean something. */
KERNEL static void store_levels(const float *bins, size_t valid, Matrix spectra_db, size_t row)
{
    float *spectrum_db = matrix_row(spectra_db, row);
    for (size_t bin = 0; bin < spectra_db.stride; bin += VEC_LANES) {
        const float *parts = bins + 2 * bin;
        Vec power;
        EACH_LANE (lane)
            power[lane] =
                parts[2 * lane] * parts[2 * lane] + parts[2 * lane + 1] * parts[2 * lane + 1];
        vec_store(spectrum_db + bin, decibels_of(power));
    }
    for (size_t bin = valid; bin < spectra_db.stride; bin++)
        spectrum_db[bin] = bin < spectra_db.cols ? spectrum_db[valid - 1] : 0;
}

void spectra_copy_band(Matrix from, Matrix to)
{
    const size_t bins = MIN(from.cols, to.cols);
    for (size_t row = 0; row < to.rows; row++) {
        memcpy(matrix_row(spectra_in_band(to, bins), row),
               matrix_row(spectra_in_band(from, bins), row), bins * sizeof(float));
        memset(matrix_row(to, row) + to.cols, 0, (to.stride - to.cols) * sizeof(float));
    }
}

size_t spectrum_bins_at(size_t bins, double rate_hz)
{
    size_t count = 0;
    while (count < bins && spectrum_frequency_hz(bins, count) < rate_hz / 2)
        count++;
    return count;
}

bool spectrum_check_rate(double rate_hz, const char *source, GError **error)
{
    return spectrum_bins_at(PAPER_BINS, rate_hz) == PAPER_BINS ||
           fail(error, ERROR_DATA,
                "%s has a sampling rate of %g Hz, too low for spectra up to 15 kHz", source,
                rate_hz);
}

/* Sets `waves`, [time][real and imaginary part of each bin], from the sample `start` on. */
static void fill_waves(Matrix waves, size_t start, size_t bins, double rate_hz)
{
    const size_t valid = spectrum_bins_at(bins, rate_hz);
    for (size_t bin = 0; bin < valid; bin++) {
        const double turn = -2 * G_PI * spectrum_frequency_hz(bins, bin) / rate_hz;
        const double complex step = cexp(I * turn);
        double complex wave = cexp(I * turn * (double)start);
        for (size_t time = 0; time < waves.rows; time++, wave *= step) {
            matrix_row(waves, time)[2 * bin] = (float)creal(wave);
            matrix_row(waves, time)[2 * bin + 1] = (float)cimag(wave);
        }
    }
}

/* At another rate or length no fast transform lands on our frequencies, so the sums are done whole.
 * They go by blocks of time, since the waves for a long response would take gigabytes. */
static void transform_directly(const Responses *responses, Matrix spectra_db)
{
    enum { BLOCK_SAMPLES = 512 };
    const Matrix samples = responses->samples;
    g_auto(Matrix) waves = matrix_new(BLOCK_SAMPLES, 2 * spectra_db.stride);
    g_auto(Matrix) bins = matrix_new(samples.rows, waves.cols);
    for (size_t start = 0; start < samples.cols; start += BLOCK_SAMPLES) {
        const Matrix block = matrix_rows(waves, 0, MIN(BLOCK_SAMPLES, samples.cols - start));
        fill_waves(block, start, spectra_db.cols, responses->rate_hz);
        matrix_multiply(PRODUCT_AB, 1, matrix_cols(samples, start, block.rows), block, 1, bins);
    }
    const size_t valid = spectrum_bins_at(spectra_db.cols, responses->rate_hz);
    for (size_t row = 0; row < samples.rows; row++)
        store_levels(matrix_row(bins, row), valid, spectra_db, row);
}

void spectra_of(const Responses *responses, Matrix spectra_db)
{
    if (responses->rate_hz != SPECTRUM_RATE_HZ || responses->samples.cols > SPECTRUM_TRANSFORM) {
        transform_directly(responses, spectra_db);
        return;
    }
    g_autoptr(Fourier) fourier = fourier_new(SPECTRUM_TRANSFORM);
    for (size_t row = 0; row < responses->samples.rows; row++) {
        memcpy(fourier->samples, matrix_row(responses->samples, row),
               responses->samples.cols * sizeof(float));
        fourier_forward(fourier);
        store_levels((const float *)(fourier->bins + spectrum_first_bin(spectra_db.cols)),
                     spectra_db.cols, spectra_db, row);
    }
}
