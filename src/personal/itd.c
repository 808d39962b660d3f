#include "personal/itd.h"

#include "base/cholesky.h"
#include "hrtf/standard.h"

#include <math.h>

/* One sample at 44.1 kHz. */
static const float ONSET_ERROR_US = 22.7F;

/* [subject, then its mirror image][direction], less their mean, which goes in `pattern`. */
static Matrix centred_itds(const Database *database, const GArray *training, float *pattern)
{
    const Matrix itds = matrix_new((size_t)2 * training->len, database->itds_us.cols);
    for (size_t direction = 0; direction < itds.cols; direction++) {
        pattern[direction] = 0;
        for (size_t row = 0; row < itds.rows; row++) {
            const float *own =
                matrix_row(database->itds_us, g_array_index(training, uint32_t, row / 2));
            matrix_row(itds, row)[direction] =
                row % 2 ? -own[database->mirrors[direction]] : own[direction];
            pattern[direction] += matrix_row(itds, row)[direction] / (float)itds.rows;
        }
        for (size_t row = 0; row < itds.rows; row++)
            matrix_row(itds, row)[direction] -= pattern[direction];
    }
    return itds;
}

/* The sum of the standard scores of those head measures that `listener` has too. */
static double head_size(const Standard *standard, const Anthropometry *head,
                        const Anthropometry *listener)
{
    static const size_t measures[] = {HEAD_WIDTH, HEAD_DEPTH, HEAD_CIRCUMFERENCE};
    double size = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        const double score = standard_score_limited(standard, head, measures[i], EAR_LEFT);
        size += isnan(score) || isnan(listener->slots[measures[i]]) ? 0 : score;
    }
    return size;
}

void itd_from_measures(const Database *database, const GArray *training,
                       const Anthropometry *listener, float *itds_us)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    for (size_t i = 0; i < training->len; i++)
        g_ptr_array_add(subjects, database->subjects->pdata[g_array_index(training, uint32_t, i)]);
    const Standard standard = standard_of(subjects);
    g_auto(Matrix) centred = centred_itds(database, training, itds_us);
    double pattern_squares = 1e-9, along = 0, size_squares = 1e-9;
    for (size_t direction = 0; direction < centred.cols; direction++)
        pattern_squares += itds_us[direction] * itds_us[direction];
    for (size_t i = 0; i < subjects->len; i++) {
        const double size =
            head_size(&standard, &((const Subject *)subjects->pdata[i])->measures, listener);
        for (size_t direction = 0; direction < centred.cols; direction++)
            along +=
                size * matrix_row(centred, 2 * i)[direction] * itds_us[direction] / pattern_squares;
        size_squares += size * size;
    }
    const double gain = 1 + along / size_squares * head_size(&standard, listener, listener);
    for (size_t direction = 0; direction < centred.cols; direction++)
        itds_us[direction] *= (float)gain;
}

bool itd_fit_to_measurements(const Database *database, const GArray *training,
                             const GArray *directions, const float *measured_us, float *itds_us)
{
    const size_t count = directions->len;
    g_auto(Matrix) pattern = matrix_new(1, database->itds_us.cols),
                   centred = centred_itds(database, training, pattern.data);
    g_auto(Matrix) at_measured = matrix_new(centred.rows, count), misses = matrix_new(1, count);
    float agreement = 0, expected = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t direction = g_array_index(directions, uint32_t, i);
        for (size_t row = 0; row < centred.rows; row++)
            matrix_row(at_measured, row)[i] = matrix_row(centred, row)[direction];
        misses.data[i] = measured_us[i] - itds_us[direction];
        agreement += measured_us[i] * itds_us[direction];
        expected += itds_us[direction] * itds_us[direction];
    }
    g_auto(Matrix) covariance = matrix_new(count, count), weights = matrix_new(1, centred.rows);
    matrix_gram(PRODUCT_AT_B, 1 / (float)centred.rows, at_measured, 0, covariance);
    for (size_t i = 0; i < count; i++)
        matrix_row(covariance, i)[i] += ONSET_ERROR_US * ONSET_ERROR_US;
    if ((agreement < expected / 2 && expected > 100 * 100) || !cholesky_factor(covariance))
        return false;
    cholesky_solve(covariance, misses);
    matrix_multiply(PRODUCT_A_BT, 1 / (float)centred.rows, misses, at_measured, 0, weights);
    matrix_multiply(PRODUCT_AB, 1, weights, centred, 1,
                    (Matrix){itds_us, 1, centred.cols, centred.cols});
    return true;
}
