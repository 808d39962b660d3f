/* Time differences grow in proportion to the head, so body measurements give one factor, by least
 * squares. Measurements are kriged round the median pattern with the covariance of the training
 * heads and their mirror images, after those that the rest cannot explain are left out (Dubrule
 * 1983, Math. Geol. 15). */
#include "methods/time_differences.h"

#include "base/cholesky.h"
#include "base/rank.h"
#include "methods/rows.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A training head's departure from the median is clipped, since some measured sets are faulty. */
static const float CLIP_DEVIATIONS = 3, LEAST_DEVIATION_US = 8, DEVIATIONS_PER_MAD = 1.48F;

/* What a few training heads cannot show: a head of another size, and detail that fades with
 * distance on the unit sphere. They are shares of the pattern and of a standard deviation. */
static const float SIZE_SHARE = 0.03F, DETAIL_SHARE = 0.4F, DETAIL_REACH = 0.3F;
static const float NOISE_US = 2, OUTLIER_DEVIATIONS = 5;

/* Beyond this a source is well to one side. */
static const float LATERAL_US = 150;

void itds_by_mean(const Head *training, size_t count, float *itds_us)
{
    for (size_t direction = 0; direction < training->count; direction++) {
        double sum_us = 0;
        for (size_t i = 0; i < count; i++)
            sum_us += training[i].itds_us[direction];
        itds_us[direction] = (float)(sum_us / (double)count);
    }
}

/* Within three deviations, since the line is known only among the training heads. */
static double limited_score(double value, double mean, double deviation)
{
    const double score = isfinite(value) ? (value - mean) / deviation : 0;
    return CLAMP(score, -3, 3);
}

/* Sets each training head's size, and returns the listener's. A size is the sum of
 * the standard scores of the head measurements that the listener has; a gap counts as the mean. */
static double head_sizes(const Anthropometry *const *anthropometry, size_t count,
                         const Anthropometry *listener, double *sizes)
{
    static const size_t slots[] = {HEAD_WIDTH, HEAD_DEPTH, HEAD_CIRCUMFERENCE};
    g_autofree double *known = g_new(double, count);
    double own_size = 0;
    for (size_t s = 0; s < G_N_ELEMENTS(slots); s++) {
        size_t known_count = 0;
        for (size_t i = 0; i < count; i++)
            if (isfinite(anthropometry[i]->slots[slots[s]]))
                known[known_count++] = anthropometry[i]->slots[slots[s]];
        if (known_count < 2 || !isfinite(listener->slots[slots[s]]))
            continue;
        const double mean = gsl_stats_mean(known, 1, known_count);
        const double deviation = gsl_stats_sd_with_fixed_mean(known, 1, known_count, mean);
        if (deviation <= 1e-6 * mean)
            continue;
        for (size_t i = 0; i < count; i++)
            sizes[i] += limited_score(anthropometry[i]->slots[slots[s]], mean, deviation);
        own_size += limited_score(listener->slots[slots[s]], mean, deviation);
    }
    return own_size;
}

void itds_by_anthropometry(const Head *training, const Anthropometry *const *anthropometry,
                           size_t count, const Anthropometry *listener, float *itds_us)
{
    itds_by_mean(training, count, itds_us);
    g_autofree double *sizes = g_new0(double, count);
    const double own_size = head_sizes(anthropometry, count, listener, sizes);
    double along = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t direction = 0; direction < training->count; direction++) {
            const double term = sizes[i] * itds_us[direction];
            along += term * (training[i].itds_us[direction] - itds_us[direction]);
            squares += term * term;
        }
    }
    if (squares == 0)
        return;
    for (size_t direction = 0; direction < training->count; direction++)
        itds_us[direction] *= (float)(1 + own_size * along / squares);
}

/* How the training heads vary. */
typedef struct TimedHeads {
    const Direction *directions;
    float *medians_us, *deviations_us;
    Matrix departures_us; /* [direction][head, and then its mirror image] */
} TimedHeads;

static void timed_heads_clear(TimedHeads *population)
{
    g_free(population->medians_us);
    g_free(population->deviations_us);
    matrix_clear(&population->departures_us);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimedHeads, timed_heads_clear)

static float median_of(Ranked *items, size_t count)
{
    rank_select(items, count, count / 2);
    Ranked lower = items[count % 2 ? count / 2 : 0];
    for (size_t i = 0; i < count / 2; i++)
        lower = MAX(lower, items[i]);
    return (ranked_value(lower) + ranked_value(items[count / 2])) / 2;
}

static void add_mirror_images(const TimedHeads *population)
{
    const Matrix departures_us = population->departures_us;
    const size_t heads = departures_us.cols / 2;
    g_autofree uint32_t *opposites = directions_opposite(
        population->directions, departures_us.rows, population->directions, departures_us.rows);
    for (size_t direction = 0; direction < departures_us.rows; direction++) {
        for (size_t i = 0; i < heads; i++)
            matrix_row(departures_us, direction)[heads + i] =
                -matrix_row(departures_us, opposites[direction])[i];
    }
}

static TimedHeads population_of(const Head *training, size_t count)
{
    const TimedHeads population = {.directions = training->directions,
                                   .medians_us = g_new0(float, training->count),
                                   .deviations_us = g_new0(float, training->count),
                                   .departures_us = matrix_new(training->count, 2 * count)};
    g_autofree Ranked *items = g_new0(Ranked, count);
    for (size_t direction = 0; direction < training->count; direction++) {
        float *departures_us = matrix_row(population.departures_us, direction);
        for (size_t i = 0; i < count; i++)
            items[i] = ranked(training[i].itds_us[direction], i);
        const float median_us = median_of(items, count);
        for (size_t i = 0; i < count; i++) {
            departures_us[i] = training[i].itds_us[direction] - median_us;
            items[i] = ranked(fabsf(departures_us[i]), i);
        }
        const float deviation_us =
            fmaxf(DEVIATIONS_PER_MAD * median_of(items, count), LEAST_DEVIATION_US);
        const float limit_us = CLIP_DEVIATIONS * deviation_us;
        for (size_t i = 0; i < count; i++)
            departures_us[i] = CLAMP(departures_us[i], -limit_us, limit_us);
        population.medians_us[direction] = median_us;
        population.deviations_us[direction] = deviation_us;
    }
    add_mirror_images(&population);
    return population;
}

static float unseen_covariance(const TimedHeads *population, size_t a, size_t b)
{
    const float cosine =
        (float)direction_cosine(population->directions[a], population->directions[b]);
    const float chord = a == b ? 0 : sqrtf(MAX(2 - 2 * cosine, 0));
    const float size =
        SIZE_SHARE * SIZE_SHARE * population->medians_us[a] * population->medians_us[b];
    const float detail =
        DETAIL_SHARE * DETAIL_SHARE * population->deviations_us[a] * population->deviations_us[b];
    return size + detail * expf(-chord / DETAIL_REACH);
}

/* [direction][measurement] */
static Matrix covariances_with(const TimedHeads *population, const uint32_t *directions,
                               size_t count)
{
    const Matrix departures_us = population->departures_us;
    const Matrix covariances = matrix_new(departures_us.rows, count);
    g_auto(Matrix) measured_us = rows_at(departures_us, directions, count);
    matrix_multiply(PRODUCT_A_BT, 1 / (float)departures_us.cols, departures_us, measured_us, 0,
                    covariances);
    for (size_t direction = 0; direction < covariances.rows; direction++)
        for (size_t i = 0; i < count; i++)
            matrix_row(covariances, direction)[i] +=
                unseen_covariance(population, direction, directions[i]);
    return covariances;
}

/* The inverse of the measurements' covariance. Empty if that has none. */
static Matrix precision_of(Matrix covariances, const uint32_t *directions)
{
    const size_t count = covariances.cols;
    g_auto(Matrix) among = rows_at(covariances, directions, count);
    for (size_t i = 0; i < count; i++)
        matrix_row(among, i)[i] += NOISE_US * NOISE_US;
    if (!cholesky_factor(among))
        return (Matrix){0};
    const Matrix precision = matrix_new(count, count);
    for (size_t i = 0; i < count; i++)
        matrix_row(precision, i)[i] = 1;
    cholesky_solve(among, precision);
    return precision;
}

/* The measurement furthest from what all the others predict, or SIZE_MAX if none is far. */
static size_t worst_outlier(Matrix precision, const float *weights)
{
    size_t worst = SIZE_MAX;
    float most = OUTLIER_DEVIATIONS;
    for (size_t i = 0; i < precision.rows; i++) {
        const float own = matrix_row(precision, i)[i];
        if (own > 0 && fabsf(weights[i]) / sqrtf(own) > most) {
            most = fabsf(weights[i]) / sqrtf(own);
            worst = i;
        }
    }
    return worst;
}

/* Makes it the precision of the other measurements, with zeros for this one. */
static void leave_out(Matrix precision, size_t outlier)
{
    float *own = matrix_row(precision, outlier);
    for (size_t i = 0; i < precision.rows; i++) {
        if (i == outlier)
            continue;
        float *row = matrix_row(precision, i);
        row_add(row, -row[outlier] / own[outlier], own, precision.stride);
        row[outlier] = 0;
    }
    memset(own, 0, precision.cols * sizeof *own);
}

/* At most a quarter are left out: more than that is a strange head, and no accident. */
static Matrix robust_weights(Matrix precision, Matrix misses_us)
{
    const Matrix weights = matrix_new(1, precision.rows);
    for (size_t left_out = 0;; left_out++) {
        matrix_multiply(PRODUCT_A_BT, 1, misses_us, precision, 0, weights);
        const size_t outlier = worst_outlier(precision, weights.data);
        if (outlier == SIZE_MAX || 4 * left_out >= precision.rows)
            return weights;
        leave_out(precision, outlier);
    }
}

/* By a vote among the directions to one side, so that one wrong measurement does not decide.
 * Minimum-phase responses show up to a quarter of the true difference. */
bool itds_are_held(const uint32_t *directions, const float *measured_us, size_t count,
                   const float *expected_us)
{
    size_t lateral = 0, small = 0;
    for (size_t i = 0; i < count; i++) {
        const float size_us = fabsf(expected_us[directions[i]]);
        lateral += size_us > LATERAL_US;
        small += size_us > LATERAL_US && fabsf(measured_us[i]) < size_us / 3;
    }
    return 2 * small <= lateral;
}

bool itds_by_measured_directions(const Head *training, size_t count, const uint32_t *directions,
                                 const float *measured_us, size_t measured_count, float *itds_us,
                                 GError **error)
{
    g_auto(TimedHeads) population = population_of(training, count);
    g_autofree float *means_us = g_new(float, training->count);
    itds_by_mean(training, count, means_us);
    for (size_t direction = 0; direction < training->count; direction++)
        itds_us[direction] += population.medians_us[direction] - means_us[direction];

    g_auto(Matrix) misses_us = matrix_new(1, measured_count);
    for (size_t i = 0; i < measured_count; i++)
        misses_us.data[i] = measured_us[i] - itds_us[directions[i]];
    g_auto(Matrix) covariances = covariances_with(&population, directions, measured_count);
    g_auto(Matrix) precision = precision_of(covariances, directions);
    if (!precision.data)
        return fail(
            error, ERROR_NUMERIC,
            "time differences cannot be fitted to these %zu measured directions; give fewer",
            measured_count);
    g_auto(Matrix) weights = robust_weights(precision, misses_us);
    matrix_multiply(PRODUCT_A_BT, 1, weights, covariances, 1,
                    (Matrix){itds_us, 1, training->count, training->count});
    return true;
}
