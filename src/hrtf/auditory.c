/* Fourth-order gammatone filters on Glasberg and Moore's ERB scale (Hearing Research 47, 1990),
 * applied to power spectra. */
#include "hrtf/auditory.h"

#include "hrtf/decibels.h"

#include <math.h>

static const double LOWEST_HZ = 700, HIGHEST_HZ = 18000;
static const double ERB_SCALE = 9.2645, ERB_SLOPE_PER_HZ = 0.00437;

static double erb_number(double hz)
{
    return ERB_SCALE * log1p(ERB_SLOPE_PER_HZ * hz);
}

Matrix auditory_filters(size_t bins)
{
    const Matrix filters = matrix_new(bins, AUDITORY_BANDS);
    const double first_erb = (erb_number(LOWEST_HZ) + erb_number(HIGHEST_HZ) - AUDITORY_STEPS) / 2;
    for (size_t band = 0; band < AUDITORY_BANDS; band++) {
        const double centre_hz = expm1((first_erb + (double)band) / ERB_SCALE) / ERB_SLOPE_PER_HZ;
        const double width_hz = 1.0186 * (24.7 + centre_hz / 9.265);
        for (size_t bin = 0; bin < bins; bin++) {
            const double off = (spectrum_frequency_hz(bins, bin) - centre_hz) / width_hz;
            const double one_order = 1 / (1 + off * off), two_orders = one_order * one_order;
            matrix_row(filters, bin)[band] = (float)(two_orders * two_orders);
        }
    }
    return filters;
}

KERNEL static void to_power(Matrix levels_db)
{
    for (size_t i = 0; i < levels_db.rows * levels_db.stride; i += VEC_LANES)
        vec_store(levels_db.data + i, power_of(vec_load(levels_db.data + i)));
}

KERNEL static void to_decibels(Matrix powers)
{
    for (size_t i = 0; i < powers.rows * powers.stride; i += VEC_LANES)
        vec_store(powers.data + i, decibels_of(vec_load(powers.data + i)));
}

Matrix auditory_steps(Matrix filters, Matrix spectra_db)
{
    g_auto(Matrix) bands = matrix_new(spectra_db.rows, AUDITORY_BANDS);
    const Matrix steps_db = matrix_new(spectra_db.rows, AUDITORY_STEPS);
    to_power(spectra_db);
    matrix_multiply(PRODUCT_AB, 1, spectra_db, filters, 0, bands);
    to_decibels(bands);
    for (size_t row = 0; row < bands.rows; row++) {
        const float *levels_db = matrix_row(bands, row);
        for (size_t step = 0; step < AUDITORY_STEPS; step++)
            matrix_row(steps_db, row)[step] = levels_db[step + 1] - levels_db[step];
    }
    return steps_db;
}
