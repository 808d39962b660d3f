#include "regression/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

Estimate estimate_difference(const double *a, const double *b, size_t count)
{
    g_autofree double *known = g_new(double, count);
    Estimate estimate = {0, NAN, NAN, NAN, NAN};
    for (size_t i = 0; i < count; i++) {
        known[estimate.count] = a[i] - (b ? b[i] : 0);
        estimate.count += !isnan(known[estimate.count]);
    }
    if (estimate.count > 0)
        estimate.mean = gsl_stats_mean(known, 1, estimate.count);
    if (estimate.count < 2)
        return estimate;
    const double freedom = (double)estimate.count - 1;
    const double standard_error = gsl_stats_sd(known, 1, estimate.count) / sqrt(freedom + 1);
    estimate.margin = gsl_cdf_tdist_Qinv(0.025, freedom) * standard_error;
    estimate.t = estimate.mean == 0 ? 0 : estimate.mean / standard_error;
    estimate.p = isinf(estimate.t) ? 0 : 2 * gsl_cdf_tdist_Q(fabs(estimate.t), freedom);
    return estimate;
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
