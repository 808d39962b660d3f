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

/* At another rate or length no fast transform lands on our frequencies, so the sums are done whole.
 */
static void transform_directly(const Responses *responses, Matrix spectra_db)
{
    enum { CHUNK_ROWS = 256 };
    g_auto(Matrix) waves = matrix_new(responses->samples.cols, 2 * spectra_db.stride),
                   bins = matrix_new(CHUNK_ROWS, waves.cols);
    const size_t valid = spectrum_bins_at(spectra_db.cols, responses->rate_hz);
    for (size_t bin = 0; bin < valid; bin++) {
        const double complex step =
            cexp(-2 * I * G_PI * spectrum_frequency_hz(spectra_db.cols, bin) / responses->rate_hz);
        double complex wave = 1;
        for (size_t time = 0; time < waves.rows; time++, wave *= step) {
            matrix_row(waves, time)[2 * bin] = (float)creal(wave);
            matrix_row(waves, time)[2 * bin + 1] = (float)cimag(wave);
        }
    }
    for (size_t first = 0; first < spectra_db.rows; first += CHUNK_ROWS) {
        const size_t count = MIN(CHUNK_ROWS, spectra_db.rows - first);
        matrix_multiply(PRODUCT_AB, 1, matrix_rows(responses->samples, first, count), waves, 0,
                        matrix_rows(bins, 0, count));
        for (size_t i = 0; i < count; i++)
            store_levels(matrix_row(bins, i), valid, spectra_db, first + i);
    }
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
