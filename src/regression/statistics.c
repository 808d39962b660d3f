#include "regression/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The variance of a mean, and its degrees of freedom. */
typedef struct Spread {
    double variance, freedom;
} Spread;

static Spread spread_of(const double *values, size_t count)
{
    if (count < 2)
        return (Spread){.variance = 0, .freedom = 1};
    return (Spread){gsl_stats_variance(values, 1, count) / (double)count, (double)count - 1};
}

/* Of a sum of independent parts (Satterthwaite 1946). */
static Spread spread_sum(Spread a, Spread b)
{
    if (a.variance == 0 || b.variance == 0)
        return b.variance == 0 ? a : b;
    const double sum = a.variance + b.variance;
    return (Spread){
        sum,
        sum * sum / (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom)};
}

static double critical_t(double freedom)
{
    return gsl_cdf_tdist_Qinv(0.025, freedom);
}

static Estimate tested(Estimate estimate, Spread spread)
{
    const double standard_error = sqrt(spread.variance);
    estimate.freedom = spread.freedom;
    estimate.margin = critical_t(spread.freedom) * standard_error;
    estimate.t = estimate.mean == 0 ? 0 : estimate.mean / standard_error;
    estimate.p = isinf(estimate.t) ? 0 : 2 * gsl_cdf_tdist_Q(fabs(estimate.t), spread.freedom);
    return estimate;
}

/* The cluster-robust variance of a mean (Liang and Zeger 1986). With a cluster for each value, it
 * is the usual one. */
static Spread clustered_spread(const double *values, const uint32_t *clusters, size_t count,
                               double mean)
{
    double squares = 0, cluster_count = 0;
    g_autofree bool *is_counted = g_new0(bool, count);
    for (size_t first = 0; first < count; first++) {
        if (is_counted[first])
            continue;
        double deviation = 0;
        for (size_t i = first; i < count; i++) {
            if (clusters[i] != clusters[first])
                continue;
            deviation += values[i] - mean;
            is_counted[i] = true;
        }
        squares += deviation * deviation;
        cluster_count++;
    }
    const double freedom = cluster_count - 1, size = (double)count;
    return (Spread){freedom > 0 ? cluster_count / freedom * squares / (size * size) : NAN, freedom};
}

Estimate estimate_clustered(const double *a, const double *b, const uint32_t *clusters,
                            size_t count)
{
    g_autofree double *known = g_new(double, count);
    g_autofree uint32_t *known_clusters = g_new(uint32_t, count);
    Estimate estimate = {.mean = NAN, .margin = NAN, .t = NAN, .p = NAN};
    for (size_t i = 0; i < count; i++) {
        known[estimate.count] = a[i] - (b ? b[i] : 0);
        known_clusters[estimate.count] = clusters ? clusters[i] : 0;
        estimate.count += !isnan(known[estimate.count]);
    }
    if (estimate.count > 0)
        estimate.mean = gsl_stats_mean(known, 1, estimate.count);
    if (estimate.count < 2)
        return estimate;
    const Spread spread =
        clusters ? clustered_spread(known, known_clusters, estimate.count, estimate.mean)
                 : spread_of(known, estimate.count);
    return spread.freedom > 0 ? tested(estimate, spread) : estimate;
}

Estimate estimate_difference(const double *a, const double *b, size_t count)
{
    return estimate_clustered(a, b, NULL, count);
}

Estimate estimate_with_seeds(Estimate test, const double *first, size_t first_count,
                             const double *second, size_t second_count)
{
    const Spread seeds = spread_sum(spread_of(first, first_count), spread_of(second, second_count));
    if (!(test.freedom > 0) || !(seeds.variance > 0))
        return test;
    const double freedom = test.freedom, standard_error = test.margin / critical_t(freedom);
    test = tested(test, spread_sum((Spread){standard_error * standard_error, freedom}, seeds));
    test.seed_margin = critical_t(seeds.freedom) * sqrt(seeds.variance);
    return test;
}

bool estimate_is_seed_noise(Estimate test)
{
    return fabs(test.mean) < test.seed_margin && test.p >= 0.05;
}

Estimate estimate_mean(const double *values, size_t count)
{
    return estimate_difference(values, NULL, count);
}

void holm_adjust(double *p, size_t count, size_t family)
{
    g_autofree double *keys = g_new(double, count + 1);
    g_autofree size_t *order = g_new(size_t, count + 1);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = isnan(p[i]) ? INFINITY : p[i];
        tests += !isnan(p[i]);
    }
    gsl_sort_index(order, keys, 1, count);
    const size_t to_come = MAX(family, count) - count;
    double highest = 0;
    for (size_t rank = 0; rank < tests; rank++) {
        highest = fmax(highest, (double)(tests + to_come - rank) * keys[order[rank]]);
        p[order[rank]] = fmin(highest, 1);
    }
}

/* All columns in one pass: gsl_stats_correlation on each would cost a tenth of the whole study. */
KERNEL void correlate_columns(const Points *points, const float *values, double *r)
{
    const size_t cols = points->matrix.cols;
    g_autofree double *sums = g_new0(double, 3 * cols);
    double *squares = sums + cols, *products = squares + cols, value_sum = 0, value_squares = 0;
    const float *origin = points_at(points, 0);
    for (size_t i = 0; i < points->count; i++) {
        const float *point = points_at(points, i);
        const double value = values[i] - values[0];
        value_sum += value;
        value_squares += value * value;
#pragma omp simd
        for (size_t col = 0; col < cols; col++) {
            const double offset = point[col] - origin[col];
            sums[col] += offset;
            squares[col] += offset * offset;
            products[col] += offset * value;
        }
    }
    const double n = (double)points->count;
    for (size_t col = 0; col < cols; col++) {
        const double spread = (n * squares[col] - sums[col] * sums[col]) *
                              (n * value_squares - value_sum * value_sum);
        r[col] = spread > 0 ? (n * products[col] - sums[col] * value_sum) / sqrt(spread) : 0;
    }
}
