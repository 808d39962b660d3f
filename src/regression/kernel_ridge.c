/* Ridge regression (Hoerl and Kennard 1970) as weights on the training targets. The error on
 * leaving out some rows follows from the hat matrix with no refit (An, Liu and Venkatesh, Pattern
 * Recognition 40, 2007). */
#include "regression/kernel_ridge.h"

#include "base/cholesky.h"

#include <math.h>

enum { MOST_PENALTY = 6400, LEAST_PENALTY = 25 };

/* A person who is all of another database makes a singular system, which this settles. */
static const float JITTER = 1e-6F;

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

/* A new matrix, [row][row], that takes each database's mean from its rows. */
static Matrix centring_of(const RowOwner *owners, size_t count)
{
    const Matrix centring = matrix_new(count, count);
    for (size_t i = 0; i < count; i++) {
        size_t size = 0;
        for (size_t j = 0; j < count; j++)
            size += owners[j].database == owners[i].database;
        for (size_t j = 0; j < count; j++) {
            if (owners[j].database == owners[i].database)
                matrix_row(centring, i)[j] = (float)(i == j) - 1 / (float)size;
        }
    }
    return centring;
}

/* A new matrix, [home row][row], of weights that give a target minus the mean of the other people
 * at home. */
static Matrix contrasts_of(const RowOwner *owners, size_t count, size_t home_rows)
{
    const Matrix contrasts = matrix_new(home_rows, count);
    for (size_t i = 0; i < home_rows; i++) {
        size_t others = 0;
        for (size_t j = 0; j < home_rows; j++)
            others += owners[j].person != owners[i].person;
        for (size_t j = 0; j < home_rows; j++)
            matrix_row(contrasts, i)[j] =
                owners[j].person == owners[i].person ? (float)(i == j) : -1 / (float)others;
    }
    return contrasts;
}

static bool is_first_of_person(const RowOwner *owners, size_t row)
{
    for (size_t i = 0; i < row; i++) {
        if (owners[i].person == owners[row].person)
            return false;
    }
    return true;
}

/* Takes from the weights of one person's home rows the errors of a fit without that person.
 * `residuals` is I less the hat matrix. */
static bool leave_out(Matrix residuals, const RowOwner *owners, uint32_t person, Matrix weights)
{
    g_autofree size_t *rows = g_new(size_t, residuals.rows);
    size_t count = 0;
    for (size_t row = 0; row < residuals.rows; row++) {
        if (owners[row].person == person)
            rows[count++] = row;
    }
    g_auto(Matrix) block = matrix_new(count, count), errors = matrix_new(residuals.cols, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            matrix_row(block, i)[j] = matrix_row(residuals, rows[i])[rows[j]];
        matrix_row(block, i)[i] += JITTER;
        for (size_t j = 0; j < residuals.cols; j++)
            matrix_row(errors, j)[i] = matrix_row(residuals, rows[i])[j];
    }
    if (!cholesky_factor(block))
        return false;
    cholesky_solve(block, errors);
    for (size_t i = 0; i < count && rows[i] < weights.rows; i++) {
        for (size_t j = 0; j < residuals.cols; j++)
            matrix_row(weights, rows[i])[j] -= matrix_row(errors, j)[i];
    }
    return true;
}

/* Row i predicts its contrast from the other people alone. Not finite if that cannot be done. */
static Matrix held_out_weights(Matrix features, Matrix solved, const RowOwner *owners,
                               Matrix contrasts)
{
    g_auto(Matrix) residuals = centring_of(owners, features.rows);
    matrix_multiply(PRODUCT_A_BT, -1, features, solved, 1, residuals);
    const Matrix weights = matrix_copy(contrasts);
    for (size_t row = 0; row < weights.rows; row++) {
        if (is_first_of_person(owners, row) &&
            !leave_out(residuals, owners, owners[row].person, weights))
            weights.data[0] = NAN;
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

Matrix kernel_ridge_weights(const RidgeDesign *designs, size_t design_count, const RowOwner *owners,
                            const TargetProducts *targets)
{
    const size_t count = designs->features.rows;
    size_t home_rows = 0, people = 0;
    for (size_t row = 0; row < count; row++) {
        home_rows += owners[row].database == 0;
        people += is_first_of_person(owners, row);
    }
    const float rows_each = (float)count / (float)people;
    g_auto(Matrix) contrasts = contrasts_of(owners, count, home_rows),
                   held_out = matrix_new(home_rows, count);
    matrix_multiply(PRODUCT_AB, 1, contrasts, targets->cross, 0, held_out);
    const Matrix best = matrix_new(designs->queries.rows, count);
    double least = INFINITY;
    for (const RidgeDesign *design = designs; design < designs + design_count; design++) {
        for (int penalty = MOST_PENALTY; penalty >= LEAST_PENALTY; penalty /= 2) {
            g_auto(Matrix) solved =
                               solved_features(design->features, (float)penalty * rows_each / 2),
                           weights = held_out_weights(design->features, solved, owners, contrasts);
            const double error = error_of(weights, held_out, targets->own);
            if (error < least) {
                least = error;
                matrix_multiply(PRODUCT_A_BT, 1, design->queries, solved, 0, best);
            }
        }
    }
    return best;
}
