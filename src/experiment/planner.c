/* Greedy: each step takes the direction that removes the most variance from the rest, under each
 * ear's covariance pooled over frequency (the variance criterion of Gaussian-process design). */
#include "experiment/planner.h"

#include "base/lists.h"
#include "experiment/arrangement.h"

/* The share of a measurement's variance that says nothing about other directions. */
static const float NOISE_SHARE = 0.1F;

static Matrix pooled_covariance(const Head *heads, size_t count, const Head *mean, Ear ear)
{
    const Matrix covariance = matrix_new(mean->count, mean->count);
    for (size_t head = 0; head < count; head++) {
        g_auto(Matrix) centred = matrix_copy(head_ear(&heads[head], ear));
        for (size_t i = 0; i < centred.rows; i++)
            row_add(matrix_row(centred, i), -1, head_spectrum(mean, ear, i), centred.stride);
        matrix_gram(PRODUCT_A_BT, 2 / (float)(centred.cols * count), centred, 1, covariance);
    }
    matrix_mirror(covariance);
    return covariance;
}

INLINE float variance_removed(Matrix covariance, const float *noise, size_t scored, size_t pick)
{
    const float *row = matrix_row(covariance, pick);
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (size_t i = 0; i < scored; i++)
        squares += row[i] * row[i];
    return squares / (row[pick] + noise[pick]);
}

INLINE void condition_on(Matrix covariance, const float *noise, size_t pick)
{
    g_auto(Matrix) row = matrix_copy(matrix_rows(covariance, pick, 1));
    for (size_t i = 0; i < covariance.rows; i++)
        row_add(matrix_row(covariance, i), -row.data[i] / (row.data[pick] + noise[pick]), row.data,
                row.stride);
}

KERNEL GArray *plan_measurements(const Head *heads, size_t head_count, size_t scored,
                                 const uint32_t *candidates, size_t candidate_count)
{
    const size_t count = heads->count;
    g_autoptr(Head) mean = heads_mean(heads, head_count);
    g_auto(Matrix) noise = matrix_new(EAR_COUNT, count);
    g_auto(Matrix) left = pooled_covariance(heads, head_count, mean, EAR_LEFT),
                   right = pooled_covariance(heads, head_count, mean, EAR_RIGHT);
    float *left_noise = matrix_row(noise, EAR_LEFT), *right_noise = matrix_row(noise, EAR_RIGHT);
    for (size_t i = 0; i < count; i++) {
        left_noise[i] = NOISE_SHARE * matrix_row(left, i)[i] + 1e-3F;
        right_noise[i] = NOISE_SHARE * matrix_row(right, i)[i] + 1e-3F;
    }
    GArray *order = indexes_new();
    g_autofree bool *is_taken = g_new0(bool, count);
    while (order->len < candidate_count) {
        uint32_t best = 0;
        float most = -G_MAXFLOAT;
        for (size_t i = 0; i < candidate_count; i++) {
            const uint32_t pick = candidates[i];
            if (is_taken[pick])
                continue;
            const float gain = variance_removed(left, left_noise, scored, pick) +
                               variance_removed(right, right_noise, scored, pick);
            if (gain > most) {
                most = gain;
                best = pick;
            }
        }
        is_taken[best] = true;
        g_array_append_val(order, best);
        condition_on(left, left_noise, best);
        condition_on(right, right_noise, best);
    }
    return order;
}

static void *plan(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Recordings *recordings = split ? stage_get(call, &STAGE_RECORDINGS, error) : NULL;
    if (!recordings)
        return NULL;
    g_autoptr(GArray) scored = layout_scored(split->cohort),
                      candidates = layout_candidates(split->cohort, call->settings);
    g_autoptr(Arrangement) arranged =
        arrangement_new(recordings, scored, candidates, PAPER_BINS, &call->work, error);
    if (!arranged || !arrangement_add_mirrors(arranged, recordings, &call->work, error))
        return NULL;
    g_autoptr(TrainingSet) training =
        training_set_new(split, split->training_count, arranged->heads, arranged->mirrors);
    g_autoptr(GArray) places = arrangement_order(arranged, candidates);
    GArray *order = plan_measurements(training->heads, 2 * training->count, scored->len,
                                      (const void *)places->data, candidates->len);
    for (size_t i = 0; i < order->len; i++)
        g_array_index(order, uint32_t, i) =
            g_array_index(arranged->indexes, uint32_t, g_array_index(order, uint32_t, i));
    *bytes = order->len * sizeof(uint32_t);
    return order;
}

const Stage STAGE_PLAN = {.phase = "plan",
                          .reads = SETTING_LIST(SPLIT_READS, &SETTING_EAR_LEVEL),
                          .compute = plan,
                          .free = (GDestroyNotify)g_array_unref};
