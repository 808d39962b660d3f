#include "scores/colouration.h"

#include "hrtf/auditory.h"
#include "hrtf/decibels.h"

#include <math.h>

/* The last auditory band is centred above 16 kHz. */
enum { BANDS_HEARD = AUDITORY_BANDS - 1 };
static const double AHEAD_WITHIN_DEG = 15;

/* Sets each direction's power, and adds them up. Neither matrix's padding is read. */
KERNEL static void find_powers(Matrix spectra_db, Matrix powers, float *totals)
{
    for (size_t row = 0; row < powers.rows; row++) {
        float *power = matrix_row(powers, row);
        memcpy(power, matrix_row(spectra_db, row), powers.cols * sizeof *power);
        for (size_t bin = 0; bin < powers.stride; bin += VEC_LANES) {
            vec_store(power + bin, power_of(vec_load(power + bin)));
            vec_store(totals + bin, vec_load(totals + bin) + vec_load(power + bin));
        }
    }
}

/* The filters, each with unit gain for the ear's mean power. */
static Matrix equalizing_filters(Matrix filters, const float *totals)
{
    const Matrix weights = matrix_new(filters.rows, BANDS_HEARD);
    for (size_t band = 0; band < BANDS_HEARD; band++) {
        float gain = 0;
        for (size_t bin = 0; bin < filters.rows; bin++)
            gain += matrix_row(filters, bin)[band];
        for (size_t bin = 0; bin < filters.rows; bin++)
            matrix_row(weights, bin)[band] = matrix_row(filters, bin)[band] / gain / totals[bin];
    }
    return weights;
}

KERNEL static void to_centred_decibels(Matrix levels)
{
    for (size_t row = 0; row < levels.rows; row++) {
        float *level = matrix_row(levels, row);
        for (size_t band = 0; band < levels.stride; band += VEC_LANES)
            vec_store(level + band, decibels_of(vec_load(level + band)));
        memset(level + levels.cols, 0, (levels.stride - levels.cols) * sizeof *level);
        row_remove_mean(level, levels.cols);
    }
}

Matrix colouration_levels_db(const Head *head, Ear ear, Matrix filters)
{
    g_auto(Matrix) powers = matrix_new(head->count, filters.rows),
                   totals = matrix_new(1, filters.rows);
    find_powers(head_ear(head, ear), powers, totals.data);
    g_auto(Matrix) weights = equalizing_filters(filters, totals.data);
    const Matrix levels_db = matrix_new(head->count, BANDS_HEARD);
    matrix_multiply(PRODUCT_AB, 1, powers, weights, 0, levels_db);
    to_centred_decibels(levels_db);
    return levels_db;
}

double colouration_at(Matrix levels_db, size_t direction)
{
    const float *level_db = matrix_row(levels_db, direction);
    float squares = 0;
    for (size_t band = 0; band < levels_db.cols; band++)
        squares += level_db[band] * level_db[band];
    return sqrt(squares / (double)levels_db.cols);
}

double colouration_ahead_db(const Head *head, Matrix filters)
{
    const size_t ahead = direction_nearest(head->directions, head->count, (Direction){.x = 1});
    if (head->directions[ahead].x < cos(AHEAD_WITHIN_DEG * G_PI / 180))
        return NAN;
    double mean_db = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        g_auto(Matrix) levels_db = colouration_levels_db(head, ear, filters);
        mean_db += colouration_at(levels_db, ahead) / EAR_COUNT;
    }
    return mean_db;
}
