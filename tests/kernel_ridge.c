/* Against ridge regression done the long way, in double precision: a refit for each person
 * left out. */
#include "regression/kernel_ridge.h"
#include "tests/support/test.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>

enum { ROWS = 24, FEATURES = 5, OUTPUTS = 3, DESIGNS = 2, NOBODY = ROWS };

/* Person 0 has two recordings at home and person 1 three. Person 2 has one there, and the last two
 * rows, which may be of the other database. */
static const uint32_t PEOPLE[ROWS / 2] = {0, 1, 2, 0, 3, 1, 4, 5, 1, 6, 7, 2};
enum { PEOPLE_COUNT = 8 };

static uint32_t person_of(size_t row)
{
    return PEOPLE[row / 2];
}

/* The first `home` rows are one group, and the rest another. */
static double mean_without(Matrix matrix, size_t home, size_t member, size_t column, size_t person)
{
    double sum = 0, count = 0;
    for (size_t row = 0; row < ROWS; row++) {
        if (person_of(row) != person && (row < home) == (member < home)) {
            sum += matrix_row(matrix, row)[column];
            count++;
        }
    }
    return sum / count;
}

typedef struct Choice {
    const RidgeDesign *design;
    int penalty;
} Choice;

/* How far one output at `query` is from its home mean, by a fit to all rows but a person's. */
static double predict(Choice choice, Matrix targets, size_t home, size_t output, size_t person,
                      const float *query)
{
    const Matrix features = choice.design->features;
    double normal[FEATURES][FEATURES] = {{0}}, slopes[FEATURES] = {0};
    for (size_t i = 0; i < FEATURES; i++)
        normal[i][i] = choice.penalty * (ROWS / 2.0) / PEOPLE_COUNT;
    for (size_t row = 0; row < ROWS; row++) {
        double own[FEATURES];
        for (size_t i = 0; i < FEATURES; i++)
            own[i] = matrix_row(features, row)[i] - mean_without(features, home, row, i, person);
        for (size_t i = 0; person_of(row) != person && i < FEATURES; i++) {
            slopes[i] += own[i] * matrix_row(targets, row)[output];
            for (size_t j = 0; j < FEATURES; j++)
                normal[i][j] += own[i] * own[j];
        }
    }
    gsl_matrix_view square = gsl_matrix_view_array(*normal, FEATURES, FEATURES);
    gsl_vector_view solution = gsl_vector_view_array(slopes, FEATURES);
    gsl_linalg_HH_svx(&square.matrix, &solution.vector);
    double change = 0;
    for (size_t i = 0; i < FEATURES; i++)
        change += slopes[i] * (query[i] - mean_without(features, home, 0, i, person));
    return change;
}

static double held_out_squares(Choice choice, Matrix targets, Matrix stand_ins, size_t home)
{
    double squares = 0;
    for (size_t row = 0; row < home; row++) {
        const float *query = matrix_row(choice.design->features, row);
        for (size_t output = 0; output < OUTPUTS; output++)
            squares += pow(matrix_row(targets, row)[output] -
                               mean_without(targets, home, row, output, person_of(row)) -
                               predict(choice, stand_ins, home, output, person_of(row), query),
                           2);
    }
    return squares;
}

static Choice best_choice(const RidgeDesign *designs, Matrix targets, Matrix stand_ins, size_t home)
{
    Choice best = {designs, 0};
    double least = INFINITY;
    for (const RidgeDesign *design = designs; design < designs + DESIGNS; design++) {
        for (Choice choice = {design, 25}; choice.penalty <= 6400; choice.penalty *= 2) {
            const double squares = held_out_squares(choice, targets, stand_ins, home);
            if (squares < least) {
                least = squares;
                best = choice;
            }
        }
    }
    return best;
}

/* Centred in each group: `from` times `gain`, plus noise. */
static Matrix noisy_copy(gsl_rng *random, Matrix from, size_t home, size_t cols, double gain,
                         double noise)
{
    g_auto(Matrix) noisy = matrix_new(ROWS, cols);
    const Matrix copy = matrix_new(ROWS, cols);
    for (size_t col = 0; col < cols; col++) {
        for (size_t row = 0; row < ROWS; row++)
            matrix_row(noisy, row)[col] =
                (float)(gain * matrix_row(from, row)[col] + gsl_ran_gaussian(random, noise));
        for (size_t row = 0; row < ROWS; row++)
            matrix_row(copy, row)[col] =
                matrix_row(noisy, row)[col] - (float)mean_without(noisy, home, row, col, NOBODY);
    }
    return copy;
}

TEST(it_chooses_the_design_and_penalty_and_predicts_as_refitting_does)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) zeros = matrix_new(ROWS, FEATURES);
    int penalties = 0; /* each is 25 times a power of two */
    int second_designs = 0;
    for (int trial = 0; trial < 20; trial++) {
        const size_t home = trial % 2 ? ROWS : 10;
        g_auto(Matrix) causes = noisy_copy(random, zeros, home, FEATURES, 0, 3),
                       first = noisy_copy(random, causes, home, FEATURES, 1, 1),
                       second = noisy_copy(random, causes, home, FEATURES, 1, 1),
                       targets = noisy_copy(random, causes, home, OUTPUTS, 0.03 * trial, 1),
                       stand_ins = noisy_copy(random, targets, home, OUTPUTS, 0.9, 0.3),
                       queries = random_matrix(random, 4, FEATURES), cross = matrix_new(ROWS, ROWS),
                       own = matrix_new(ROWS, ROWS), predicted = matrix_new(2, OUTPUTS);
        matrix_multiply(PRODUCT_A_BT, 1, targets, stand_ins, 0, cross);
        matrix_multiply(PRODUCT_A_BT, 1, stand_ins, stand_ins, 0, own);
        const RidgeDesign designs[] = {{first, matrix_rows(queries, 0, 2)},
                                       {second, matrix_rows(queries, 2, 2)}};
        RowOwner owners[ROWS];
        for (size_t row = 0; row < ROWS; row++)
            owners[row] = (RowOwner){.person = person_of(row), .database = row >= home};
        g_auto(Matrix) weights =
            kernel_ridge_weights(designs, DESIGNS, owners, &(TargetProducts){cross, own});
        matrix_multiply(PRODUCT_AB, 1, weights, stand_ins, 0, predicted);
        const Choice best = best_choice(designs, targets, stand_ins, home);
        penalties |= best.penalty / 25;
        second_designs += best.design != designs;
        for (size_t query = 0; query < predicted.rows; query++) {
            for (size_t output = 0; output < OUTPUTS; output++)
                check_near(matrix_row(predicted, query)[output],
                           predict(best, stand_ins, home, output, NOBODY,
                                   matrix_row(best.design->queries, query)),
                           1e-5);
        }
    }
    check_between(__builtin_popcount((unsigned)penalties), 5, 9);
    check_between(second_designs, 3, 17);
}

RUN_TESTS(CASE(it_chooses_the_design_and_penalty_and_predicts_as_refitting_does))
