/* Against ridge regression done the long way, in double precision: a refit for each pair left out.
 */
#include "learn/kernel_ridge.h"
#include "tests/support/test.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>

enum { ROWS = 24, FEATURES = 5, OUTPUTS = 3, NO_PAIR = ROWS };

static double mean_without(Matrix matrix, size_t column, size_t pair)
{
    double sum = 0;
    for (size_t row = 0; row < ROWS; row++)
        sum += row / 2 == pair ? 0 : matrix_row(matrix, row)[column];
    return sum / (pair == NO_PAIR ? ROWS : ROWS - 2);
}

/* How far one output at `query` is from its mean, by a fit to all rows but a pair's. */
static double predict(Matrix features, Matrix targets, size_t output, double penalty, size_t pair,
                      const float *query)
{
    double normal[FEATURES][FEATURES] = {{0}}, slopes[FEATURES] = {0}, means[FEATURES];
    for (size_t i = 0; i < FEATURES; i++) {
        means[i] = mean_without(features, i, pair);
        normal[i][i] = penalty;
    }
    for (size_t row = 0; row < ROWS; row++) {
        const float *own = matrix_row(features, row);
        for (size_t i = 0; row / 2 != pair && i < FEATURES; i++) {
            slopes[i] += (own[i] - means[i]) * matrix_row(targets, row)[output];
            for (size_t j = 0; j < FEATURES; j++)
                normal[i][j] += (own[i] - means[i]) * (own[j] - means[j]);
        }
    }
    gsl_matrix_view square = gsl_matrix_view_array(*normal, FEATURES, FEATURES);
    gsl_vector_view solution = gsl_vector_view_array(slopes, FEATURES);
    gsl_linalg_HH_svx(&square.matrix, &solution.vector);
    double change = 0;
    for (size_t i = 0; i < FEATURES; i++)
        change += slopes[i] * (query[i] - means[i]);
    return change;
}

static int best_penalty(Matrix features, Matrix targets, Matrix stand_ins)
{
    int best = 0;
    double least = INFINITY;
    for (int penalty = 25; penalty <= 6400; penalty *= 2) {
        double squares = 0;
        for (size_t row = 0; row < ROWS; row++) {
            for (size_t output = 0; output < OUTPUTS; output++)
                squares +=
                    pow(matrix_row(targets, row)[output] - mean_without(targets, output, row / 2) -
                            predict(features, stand_ins, output, penalty, row / 2,
                                    matrix_row(features, row)),
                        2);
        }
        if (squares < least) {
            least = squares;
            best = penalty;
        }
    }
    return best;
}

/* Centred: `from` times `gain`, plus noise. */
static Matrix noisy_copy(gsl_rng *random, Matrix from, size_t cols, double gain, double noise)
{
    const Matrix copy = matrix_new(ROWS, cols);
    for (size_t col = 0; col < cols; col++) {
        for (size_t row = 0; row < ROWS; row++)
            matrix_row(copy, row)[col] =
                (float)(gain * matrix_row(from, row)[col] + gsl_ran_gaussian(random, noise));
        const float mean = (float)mean_without(copy, col, NO_PAIR);
        for (size_t row = 0; row < ROWS; row++)
            matrix_row(copy, row)[col] -= mean;
    }
    return copy;
}

TEST(it_chooses_the_penalty_and_predicts_as_refitting_does)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) zeros = matrix_new(ROWS, FEATURES);
    int penalties = 0; /* each is 25 times a power of two */
    for (int trial = 0; trial < 20; trial++) {
        g_auto(Matrix) features = noisy_copy(random, zeros, FEATURES, 0, 3),
                       targets = noisy_copy(random, features, OUTPUTS, 0.03 * trial, 1),
                       stand_ins = noisy_copy(random, targets, OUTPUTS, 0.9, 0.3),
                       queries = random_matrix(random, 2, FEATURES), cross = matrix_new(ROWS, ROWS),
                       own = matrix_new(ROWS, ROWS), predicted = matrix_new(2, OUTPUTS);
        matrix_multiply(PRODUCT_A_BT, 1, targets, stand_ins, 0, cross);
        matrix_multiply(PRODUCT_A_BT, 1, stand_ins, stand_ins, 0, own);
        g_auto(Matrix) weights =
            kernel_ridge_weights(features, queries, &(TargetProducts){cross, own});
        matrix_multiply(PRODUCT_AB, 1, weights, stand_ins, 0, predicted);
        const int penalty = best_penalty(features, targets, stand_ins);
        penalties |= penalty / 25;
        for (size_t query = 0; query < queries.rows; query++) {
            for (size_t output = 0; output < OUTPUTS; output++)
                check_near(matrix_row(predicted, query)[output],
                           predict(features, stand_ins, output, penalty, NO_PAIR,
                                   matrix_row(queries, query)),
                           1e-5);
        }
    }
    check_between(__builtin_popcount((unsigned)penalties), 5, 9);
}

RUN_TESTS(CASE(it_chooses_the_penalty_and_predicts_as_refitting_does))
