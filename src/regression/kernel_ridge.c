/* Ridge regression (Hoerl and Kennard 1970) as weights on the training targets. The error on
 * leaving out two rows follows from the hat matrix with no refit (An, Liu and Venkatesh, Pattern
 * Recognition 40, 2007). */
#include "regression/kernel_ridge.h"

#include "base/cholesky.h"

#include <math.h>

enum { MOST_PENALTY = 6400, LEAST_PENALTY = 25 };

/* F (F'F + penalty I)^-1. The penalty keeps it well conditioned; features that are not finite give
 * zeros. */
static Matrix solved_features(Matrix features, float penalty)
{
    g_auto(Matrix) factor = matrix_new(features.cols, features.cols);
    matrix_gram(PRODUCT_AT_B, 1, features, 0, factor);
    for (size_t i = 0; i < factor.rows; i++)
        matrix_row(factor, i)[i] += penalty;
    if (!cholesky_factor(factor))
        return matrix_new(features.rows, features.cols);
    const Matrix solved = matrix_copy(features);
    cholesky_solve(factor, solved);
    return solved;
}

/* Over j, these weights give target i less the mean of the other home pairs. */
static float contrast_at(size_t i, size_t j, size_t home_rows)
{
    if (j >= home_rows)
        return 0;
    return j / 2 == i / 2 ? (float)(i == j) : -1 / (float)(home_rows - 2);
}

/* Each of those differences times each stand-in. */
static Matrix held_out_products(Matrix cross, size_t home_rows)
{
    const size_t count = cross.rows;
    g_auto(Matrix) contrasts = matrix_new(home_rows, count);
    for (size_t i = 0; i < home_rows; i++) {
        for (size_t j = 0; j < count; j++)
            matrix_row(contrasts, i)[j] = contrast_at(i, j, home_rows);
    }
    const Matrix products = matrix_new(home_rows, count);
    matrix_multiply(PRODUCT_AB, 1, contrasts, cross, 0, products);
    return products;
}

/* Row i predicts that difference from the other pairs alone. */
static Matrix held_out_weights(Matrix features, Matrix solved, size_t home_rows)
{
    const size_t count = features.rows;
    g_auto(Matrix) residuals = matrix_new(home_rows, count); /* I less the hat matrix */
    for (size_t i = 0; i < home_rows; i++) {
        for (size_t j = 0; j < home_rows; j++)
            matrix_row(residuals, i)[j] = (float)(i == j) - 1 / (float)home_rows;
    }
    matrix_multiply(PRODUCT_A_BT, -1, matrix_rows(features, 0, home_rows), solved, 1, residuals);
    const Matrix weights = matrix_new(home_rows, count);
    for (size_t i = 0; i < home_rows; i++) {
        const size_t other = i ^ 1;
        const float *own = matrix_row(residuals, i), *twin = matrix_row(residuals, other);
        const float determinant = own[i] * twin[other] - own[other] * own[other];
        for (size_t j = 0; j < count; j++)
            matrix_row(weights, i)[j] = contrast_at(i, j, home_rows) -
                                        (twin[other] * own[j] - own[other] * twin[j]) / determinant;
    }
    return weights;
}

/* The squared error, less a constant. */
static double error_of(Matrix weights, Matrix held_out, Matrix own)
{
    g_auto(Matrix) products = matrix_copy(held_out);
    matrix_multiply(PRODUCT_AB, 1, weights, own, -2, products);
    double error = 0;
    for (size_t i = 0; i < products.rows * products.stride; i++)
        error += (double)products.data[i] * weights.data[i];
    return error;
}

Matrix kernel_ridge_weights(const RidgeDesign *designs, size_t design_count, size_t home_rows,
                            const TargetProducts *targets)
{
    g_auto(Matrix) held_out = held_out_products(targets->cross, home_rows);
    const Matrix best = matrix_new(designs->queries.rows, designs->features.rows);
    double least = INFINITY;
    for (const RidgeDesign *design = designs; design < designs + design_count; design++) {
        for (int penalty = MOST_PENALTY; penalty >= LEAST_PENALTY; penalty /= 2) {
            g_auto(Matrix) solved = solved_features(design->features, (float)penalty),
                           weights = held_out_weights(design->features, solved, home_rows);
            const double error = error_of(weights, held_out, targets->own);
            if (error < least) {
                least = error;
                matrix_multiply(PRODUCT_A_BT, 1, design->queries, solved, 0, best);
            }
        }
    }
    return best;
}
