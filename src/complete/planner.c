/* Greedy: each step takes the direction that removes the most variance from the rest, under each
 * ear's covariance pooled over frequency. */
#include "complete/planner.h"

/* The share of a measurement's variance that says nothing about other directions. */
static const float NOISE_SHARE = 0.1F;

static Matrix pooled_covariance(const Completion *training, Matrix mean, Ear ear)
{
    const Matrix covariance = matrix_new(training->direction_count, training->direction_count);
    for (size_t head = 0; head < 2 * training->subject_count; head++) {
        g_auto(Matrix) centred = matrix_copy(interleaved_ear(training->heads[head], ear));
        for (size_t i = 0; i < centred.rows; i++)
            row_add(matrix_row(centred, i), -1, matrix_row(interleaved_ear(mean, ear), i),
                    centred.stride);
        matrix_gram(PRODUCT_A_BT, 1 / (float)(PAPER_BINS * training->subject_count), centred, 1,
                    covariance);
    }
    matrix_mirror(covariance);
    return covariance;
}

INLINE float variance_removed(Matrix covariance, const float *noise, const float *zeros,
                              size_t pick)
{
    const float *row = matrix_row(covariance, pick);
    return squared_distance(row, zeros, covariance.stride) / (row[pick] + noise[pick]);
}

INLINE void condition_on(Matrix covariance, const float *noise, size_t pick)
{
    g_auto(Matrix) row = matrix_copy(matrix_rows(covariance, pick, 1));
    for (size_t i = 0; i < covariance.rows; i++)
        row_add(matrix_row(covariance, i), -row.data[i] / (row.data[pick] + noise[pick]), row.data,
                row.stride);
}

KERNEL GArray *plan_measurements(const Completion *training)
{
    const size_t count = training->direction_count;
    g_auto(Matrix) mean = mean_head(training->heads, 2 * training->subject_count),
                   noise = matrix_new(EAR_COUNT + 1, count);
    g_auto(Matrix) left = pooled_covariance(training, mean, EAR_LEFT),
                   right = pooled_covariance(training, mean, EAR_RIGHT);
    float *left_noise = matrix_row(noise, EAR_LEFT), *right_noise = matrix_row(noise, EAR_RIGHT),
          *zeros = matrix_row(noise, EAR_COUNT);
    for (size_t i = 0; i < count; i++) {
        left_noise[i] = NOISE_SHARE * matrix_row(left, i)[i] + 1e-3F;
        right_noise[i] = NOISE_SHARE * matrix_row(right, i)[i] + 1e-3F;
    }
    GArray *order = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_taken = g_new0(bool, count);
    while (order->len < count) {
        uint32_t best = 0;
        float most = -G_MAXFLOAT;
        for (uint32_t i = 0; i < count; i++) {
            const float gain = is_taken[i] ? -G_MAXFLOAT
                                           : variance_removed(left, left_noise, zeros, i) +
                                                 variance_removed(right, right_noise, zeros, i);
            best = gain > most ? i : best;
            most = MAX(most, gain);
        }
        is_taken[best] = true;
        g_array_append_val(order, best);
        condition_on(left, left_noise, best);
        condition_on(right, right_noise, best);
    }
    return order;
}
