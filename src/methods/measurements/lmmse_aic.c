/* LMMSE after forward selection of the measured directions by Akaike's criterion (Romigh, equation
 * 11), for each target direction and bin. Selection stops at the first rise.
 *
 * Each step adds a row to a Cholesky factor of the measured directions' covariance. Counts go from
 * high to low, since a lower count takes the same first steps until one is out of its reach. */
#include "methods/method.h"

#include <math.h>

static const Choice *criterion_choice(size_t index)
{
    static const Choice choices[] = {{"plain", "plain", NULL}, {"corrected", "corrected", NULL}};
    return CHOICE_AT(choices, index);
}

static const Setting SETTING_AIC = {
    .name = "aic",
    .kind = &KIND_CHOICE,
    .initial = "plain",
    .label = "Criterion",
    .help = "Akaike's criterion for lmmse-aic: plain, or corrected for few subjects",
    .choice = criterion_choice};

/* A direction that the chosen ones explain this well is left out: the rest of it is rounding. */
static const float LEAST_FRESH_SHARE = 1e-4F;

typedef struct Selector {
    Matrix covariance; /* [direction][measured direction], as sums over the subjects */
    Matrix factor;     /* [step][measured direction] */
    float *thresholds; /* the share of the remaining error that each step must remove */
    size_t *chosen, step_count, step_limit;

    /* For each measured direction: what the chosen ones leave of its covariance with the target, of
     * its own variance and of the listener's offset. Then the same at the start, and scratch. */
    float *shared, *fresh, *offsets;
    float *variances, *listener, *gains;
} Selector;

/* SIZE_MAX if none removes more than `least`. */
INLINE size_t best_candidate(const Selector *selector, size_t count, float least)
{
    Vec most = {0};
    for (size_t i = 0; i < count; i += VEC_LANES) {
        const Vec shared = vec_load(selector->shared + i), fresh = vec_load(selector->fresh + i);
        const VecMask is_fresh = fresh > LEAST_FRESH_SHARE * vec_load(selector->variances + i);
        const Vec gain = (Vec)((VecMask)(shared * shared / fresh) & is_fresh);
        vec_store(selector->gains + i, gain);
        most = vec_max(most, gain);
    }
    const float best = -vec_least(-most);
    for (size_t i = 0; best > least && i < count; i += VEC_LANES) {
        const uint32_t lanes = vec_or((vec_load(selector->gains + i) == best) &
                                      (VecMask){1, 2, 4, 8, 16, 32, 64, 128});
        if (lanes)
            return i + (size_t)__builtin_ctz(lanes);
    }
    return SIZE_MAX;
}

INLINE void extend_part(const Selector *selector, size_t step, float scale, size_t first,
                        size_t width)
{
    const size_t pick = selector->chosen[step];
    Vec sums[4];
    UNROLL
    for (size_t v = 0; v < width; v++)
        sums[v] = vec_load(matrix_row(selector->covariance, pick) + first + v * VEC_LANES);
    for (size_t earlier = 0; earlier < step; earlier++) {
        const float *row = matrix_row(selector->factor, earlier);
        UNROLL
        for (size_t v = 0; v < width; v++)
            sums[v] -= row[pick] * vec_load(row + first + v * VEC_LANES);
    }
    UNROLL
    for (size_t v = 0; v < width; v++)
        vec_store(matrix_row(selector->factor, step) + first + v * VEC_LANES, scale * sums[v]);
}

INLINE void extend_factor(const Selector *selector, size_t step, size_t count, float scale)
{
    size_t first = 0;
    for (; first + 3 * VEC_LANES < count; first += 4 * VEC_LANES)
        extend_part(selector, step, scale, first, 4);
    for (; first < count; first += VEC_LANES)
        extend_part(selector, step, scale, first, 1);
}

/* The target's offset from the mean. `error` is its sum of squares over the subjects. */
INLINE float estimate(Selector *selector, size_t target, size_t count, float error)
{
    for (size_t i = 0; i < count; i += VEC_LANES) {
        const VecMask is_measured = (VecMask){0, 1, 2, 3, 4, 5, 6, 7} + (int)i < (int)count;
        vec_store(selector->shared + i, vec_load(matrix_row(selector->covariance, target) + i));
        vec_store(selector->fresh + i,
                  (Vec)((VecMask)vec_load(selector->variances + i) & is_measured));
        vec_store(selector->offsets + i, vec_load(selector->listener + i));
    }
    const float least_error = LEAST_FRESH_SHARE * error;
    float offset = 0;
    size_t step = 0;
    for (; step < selector->step_limit && error > least_error; step++) {
        const bool is_repeat = step < selector->step_count && selector->chosen[step] < count;
        const size_t pick =
            is_repeat ? selector->chosen[step]
                      : best_candidate(selector, count, selector->thresholds[step] * error);
        if (pick == SIZE_MAX)
            break;
        const float scale = 1 / sqrtf(selector->fresh[pick]);
        if (!is_repeat) {
            selector->chosen[selector->step_count = step] = pick;
            extend_factor(selector, step, count, scale);
        }
        const float explained = scale * selector->shared[pick],
                    surprise = scale * selector->offsets[pick];
        offset += explained * surprise;
        error -= explained * explained;
        for (size_t i = 0; i < count; i += VEC_LANES) {
            const Vec row = vec_load(matrix_row(selector->factor, step) + i);
            vec_store(selector->shared + i, vec_load(selector->shared + i) - explained * row);
            vec_store(selector->offsets + i, vec_load(selector->offsets + i) - surprise * row);
            vec_store(selector->fresh + i, vec_load(selector->fresh + i) - row * row);
        }
    }
    selector->step_count = step;
    return offset;
}

/* For a model with `terms` coefficients, the mean among them. */
static double penalty(bool is_corrected, double subjects, double terms)
{
    return 2 * terms + (is_corrected ? 2 * terms * (terms + 1) / (subjects - terms - 1) : 0);
}

/* Centres the slice, and sets each direction's mean and sum of squares. */
KERNEL static void centre(Matrix slice, float *means, float *squares)
{
    for (size_t subject = 0; subject < slice.rows; subject++)
        row_add(means, 1 / (float)slice.rows, matrix_row(slice, subject), slice.stride);
    for (size_t subject = 0; subject < slice.rows; subject++) {
        float *row = matrix_row(slice, subject);
        row_add(row, -1, means, slice.stride);
        for (size_t direction = 0; direction < slice.cols; direction++)
            squares[direction] += row[direction] * row[direction];
    }
}

typedef struct Selection {
    const Problem *problem;
    const Heads *out;
    bool is_corrected;
} Selection;

KERNEL static void select_at_bin(void *context, size_t index)
{
    const Selection *job = context;
    const Problem *problem = job->problem;
    const size_t ear = index % EAR_COUNT, bin = index / EAR_COUNT,
                 most = counts_most(&problem->counts);
    const size_t subjects = problem->training->count, step_limit = MIN(most, MAX(subjects, 3) - 3);
    g_auto(Matrix) slice = training_set_slice(problem->training, ear, bin),
                   moments = matrix_new(2, slice.cols);
    g_auto(Matrix) covariance = matrix_new(slice.cols, most), factor = matrix_new(step_limit, most),
                   rows = matrix_new(7, most);
    float *means = matrix_row(moments, 0), *squares = matrix_row(moments, 1);
    centre(slice, means, squares);
    matrix_multiply(PRODUCT_AT_B, 1, slice, matrix_cols(slice, 0, most), 0, covariance);
    g_autofree size_t *chosen = g_new0(size_t, most);
    Selector selector = {.covariance = covariance,
                         .factor = factor,
                         .thresholds = matrix_row(rows, 0),
                         .chosen = chosen,
                         .step_limit = step_limit,
                         .shared = matrix_row(rows, 1),
                         .fresh = matrix_row(rows, 2),
                         .offsets = matrix_row(rows, 3),
                         .variances = matrix_row(rows, 4),
                         .listener = matrix_row(rows, 5),
                         .gains = matrix_row(rows, 6)};
    for (size_t i = 0; i < most; i++) {
        selector.variances[i] = squares[i] + 1e-6F;
        selector.listener[i] = matrix_row(head_ear(problem->known, ear), i)[bin] - means[i];
    }
    for (size_t step = 0; step < step_limit; step++) {
        const double rise = penalty(job->is_corrected, (double)subjects, (double)step + 2) -
                            penalty(job->is_corrected, (double)subjects, (double)step + 1);
        selector.thresholds[step] = (float)-expm1(-rise / (double)subjects);
    }
    for (size_t target = 0; target < slice.cols; target++) {
        selector.step_count = 0;
        for (size_t i = problem->counts.length; i-- > 0;)
            matrix_row(head_ear(&job->out->at[i], ear), target)[bin] =
                means[target] +
                estimate(&selector, target, problem->counts.values[i], squares[target]);
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    return work_for(
        &problem->call->work, EAR_COUNT * PAPER_BINS, select_at_bin,
        &(Selection){problem, out, !settings_is_default(problem->call->settings, &SETTING_AIC)},
        error);
}

const Method METHOD_LMMSE_AIC = {
    .choice = {"lmmse-aic", "lmmse-aic",
               "lmmse on the measurements that Akaike's criterion selects"},
    .uses = USES_MEASUREMENTS,
    .settings = SETTING_LIST(&SETTING_AIC),
    .predict = predict,
    .keeps_to_paper_band = true,
};
