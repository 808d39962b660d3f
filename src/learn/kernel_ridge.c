#include "learn/kernel_ridge.h"

#include "base/cholesky.h"

#include <math.h>

enum { MOST_PENALTY = 6400, LEAST_PENALTY = 25 };

/* Linear, with a term that lets all features act together as overall size. */
static float kernel(const float *a, const float *b, size_t count)
{
    float product = 0, a_sum = 0, b_sum = 0;
    for (size_t i = 0; i < count; i++) {
        product += a[i] * b[i];
        a_sum += a[i];
        b_sum += b[i];
    }
    return product + 0.1F * a_sum * b_sum;
}

/* The inverse of the penalized kernel matrix. The penalty keeps it well conditioned. */
static Matrix penalized_inverse(Matrix features, float penalty)
{
    g_auto(Matrix) factor = matrix_new(features.rows, features.rows);
    const Matrix inverse = matrix_new(features.rows, features.rows);
    for (size_t i = 0; i < features.rows; i++) {
        for (size_t j = 0; j <= i; j++)
            matrix_row(factor, i)[j] =
                kernel(matrix_row(features, i), matrix_row(features, j), features.cols);
        matrix_row(factor, i)[i] += penalty;
        matrix_row(inverse, i)[i] = 1;
    }
    cholesky_factor(factor);
    cholesky_solve(factor, inverse);
    return inverse;
}

/* The squared error when each pair is left out, less a constant, in closed form. Row i of
 * `contrasts` gives target i less the mean of the other pairs, and row i of `weights` its
 * prediction. */
static double held_out_error(Matrix inverse, float penalty, const TargetProducts *targets)
{
    const size_t count = inverse.rows;
    const float intercept = 1 / ((float)count * penalty);
    g_auto(Matrix) contrasts = matrix_new(count, count), weights = matrix_new(count, count),
                   products = matrix_new(count, count);
    for (size_t i = 0; i < count; i++) {
        const float *own = matrix_row(inverse, i), *twin = matrix_row(inverse, i ^ 1);
        const float a = own[i] - intercept, b = own[i ^ 1] - intercept, d = twin[i ^ 1] - intercept;
        for (size_t j = 0; j < count; j++) {
            const float contrast = matrix_row(contrasts, i)[j] =
                j / 2 == i / 2 ? (float)(i == j) : -1 / (float)(count - 2);
            matrix_row(weights, i)[j] =
                contrast - (d * (own[j] - intercept) - b * (twin[j] - intercept)) / (a * d - b * b);
        }
    }
    matrix_multiply(PRODUCT_AB, 1, weights, targets->own, 0, products);
    matrix_multiply(PRODUCT_AB, -2, contrasts, targets->cross, 1, products);
    double error = 0;
    for (size_t i = 0; i < count * products.stride; i++)
        error += (double)products.data[i] * weights.data[i];
    return error;
}

void kernel_ridge_weights(Matrix features, const float *query, const TargetProducts *targets,
                          float *weights)
{
    g_auto(Matrix) similarities = matrix_new(1, features.rows);
    for (size_t i = 0; i < features.rows; i++)
        similarities.data[i] = kernel(matrix_row(features, i), query, features.cols);
    double least = INFINITY;
    for (int penalty = MOST_PENALTY; penalty >= LEAST_PENALTY; penalty /= 2) {
        g_auto(Matrix) inverse = penalized_inverse(features, (float)penalty);
        const double error = held_out_error(inverse, (float)penalty, targets);
        if (error < least)
            matrix_multiply(PRODUCT_AB, 1, similarities, inverse, 0,
                            (Matrix){weights, 1, features.rows, features.rows});
        least = MIN(least, error);
    }
}
