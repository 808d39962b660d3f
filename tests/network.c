#include "regression/curvature.h"
#include "regression/training.h"
#include "tests/support/each_kernel.h"

#include <gsl/gsl_randist.h>

enum { GROUPS = 4, INPUTS = 3, HIDDEN = 5, OUTPUTS = 3, SITES = 7 * 11, ROWS = GROUPS * SITES };
enum { HIDDEN_WEIGHTS = (INPUTS + 3) * HIDDEN, WEIGHTS = HIDDEN_WEIGHTS + OUTPUTS * (HIDDEN + 1) };

typedef struct Problem {
    Network network;
    Examples examples;
    Matrix wanted;
    double jacobian[ROWS * OUTPUTS][WEIGHTS], residuals[ROWS * OUTPUTS];
} Problem;

/* The network as a textbook writes it. */
static double plain_output(const double *weights, const Design *design, size_t row, size_t output)
{
    const float *group = matrix_row(design->groups, row / SITES);
    const double inputs[] = {group[0],
                             group[1],
                             group[2],
                             1,
                             design->axes[0][row % SITES / 11],
                             design->axes[1][row % 11]};
    const double *mixing = weights + HIDDEN_WEIGHTS + output * (HIDDEN + 1);
    double sum = mixing[HIDDEN];
    for (size_t unit = 0; unit < HIDDEN; unit++) {
        double drive = 0;
        for (size_t input = 0; input < G_N_ELEMENTS(inputs); input++)
            drive += weights[input * HIDDEN + unit] * inputs[input];
        sum += mixing[unit] * tanh(drive);
    }
    return sum;
}

static Design random_design(gsl_rng *random, size_t groups)
{
    Design design = {random_matrix(random, groups, INPUTS), {7, 11}, {{0}}};
    for (size_t i = 0; i < 11; i++) {
        design.axes[0][i] = (float)i / 2 - 1.5F;
        design.axes[1][i] = (float)i / 3 - 1.6F;
    }
    return design;
}

static Problem *problem_new(uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    Problem *problem = g_new(Problem, 1);
    const Design design = random_design(random, GROUPS);
    problem->network = network_new(INPUTS, HIDDEN, OUTPUTS);
    problem->wanted = random_matrix(random, ROWS, OUTPUTS);
    problem->examples =
        (Examples){design, network_pack_targets(&design, problem->wanted, (uint32_t[]){0, 1, 2, 3},
                                                OUTPUTS, 1)};
    double weights[WEIGHTS];
    for (size_t i = 0; i < WEIGHTS; i++)
        weights[i] = problem->network.weights[i] = (float)gsl_ran_gaussian(random, 0.7);
    for (size_t i = 0; i < (size_t)ROWS * OUTPUTS; i++) {
        const size_t row = i / OUTPUTS, output = i % OUTPUTS;
        problem->residuals[i] =
            matrix_row(problem->wanted, row)[output] - plain_output(weights, &design, row, output);
        for (size_t w = 0; w < WEIGHTS; w++) {
            weights[w] += 1e-5;
            const double above = plain_output(weights, &design, row, output);
            weights[w] -= 2e-5;
            problem->jacobian[i][w] = (above - plain_output(weights, &design, row, output)) / 2e-5;
            weights[w] += 1e-5;
        }
    }
    return problem;
}

static void problem_free(Problem *problem)
{
    network_clear(&problem->network);
    examples_clear(&problem->examples);
    matrix_clear(&problem->wanted);
    g_free(problem);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

static double normal_entry(const Problem *problem, size_t a, size_t b)
{
    double sum = 0;
    for (size_t i = 0; i < (size_t)ROWS * OUTPUTS; i++)
        sum += problem->jacobian[i][a] * problem->jacobian[i][b];
    return sum;
}

static Curvature exact_curvature(const Problem *problem)
{
    uint32_t sites[ROWS];
    for (uint32_t row = 0; row < ROWS; row++)
        sites[row] = row % SITES;
    const Curvature curvature = curvature_new(&problem->network);
    curvature_measure(&curvature, &problem->network, &problem->examples.design, sites, SITES);
    return curvature;
}

TEST(outputs_and_gradient_match_finite_differences)
{
    g_autoptr(Problem) problem = problem_new(1);
    g_auto(Matrix) predicted = network_predict(&problem->network, &problem->examples.design);
    g_auto(Network) descent = network_new_like(&problem->network);
    const double error = network_error(&problem->network, &problem->examples.design,
                                       problem->examples.targets, &descent);
    double squares = 0, expected[WEIGHTS] = {0};
    for (size_t i = 0; i < (size_t)ROWS * OUTPUTS; i++) {
        check_near(matrix_row(problem->wanted, i / OUTPUTS)[i % OUTPUTS] -
                       matrix_row(predicted, i / OUTPUTS)[i % OUTPUTS],
                   problem->residuals[i], 1e-5);
        squares += pow(problem->residuals[i], 2);
        for (size_t w = 0; w < WEIGHTS; w++)
            expected[w] += problem->jacobian[i][w] * problem->residuals[i];
    }
    check_near(error / squares, 1, 1e-5);
    for (size_t w = 0; w < WEIGHTS; w++)
        check_near(descent.weights[w], expected[w], 2e-3);
}

/* J'J as curvature.h says that it is made up, for a >= b. */
static double factored_entry(const Curvature *curvature, const Network *network, size_t a, size_t b)
{
    const Matrix mixing = network_output_weights(network);
    if (a < HIDDEN_WEIGHTS) {
        double overlap = 0;
        for (size_t output = 0; output < OUTPUTS; output++)
            overlap +=
                matrix_row(mixing, output)[a % HIDDEN] * matrix_row(mixing, output)[b % HIDDEN];
        return matrix_row(curvature->hidden, a)[b] * overlap;
    }
    const size_t output = (a - HIDDEN_WEIGHTS) / (HIDDEN + 1),
                 unit = (a - HIDDEN_WEIGHTS) % (HIDDEN + 1);
    if (b < HIDDEN_WEIGHTS)
        return matrix_row(curvature->cross, b)[unit] * matrix_row(mixing, output)[b % HIDDEN];
    return (b - HIDDEN_WEIGHTS) / (HIDDEN + 1) == output
               ? matrix_row(curvature->output, unit)[(b - HIDDEN_WEIGHTS) % (HIDDEN + 1)]
               : 0;
}

TEST(the_factored_normal_matrix_matches_finite_differences)
{
    g_autoptr(Problem) problem = problem_new(2);
    g_auto(Curvature) curvature = exact_curvature(problem);
    for (size_t a = 0; a < WEIGHTS; a++) {
        for (size_t b = 0; b <= a; b++)
            check_near(factored_entry(&curvature, &problem->network, a, b),
                       normal_entry(problem, a, b), 2e-3);
    }
}

TEST(the_step_solves_the_damped_normal_equations)
{
    g_autoptr(Problem) problem = problem_new(3);
    g_auto(Curvature) curvature = exact_curvature(problem);
    g_auto(Network) descent = network_new_like(&problem->network),
                    step = network_new_like(&problem->network);
    network_error(&problem->network, &problem->examples.design, problem->examples.targets,
                  &descent);
    check_that(curvature_solve(&curvature, &problem->network, 2, &descent, &ALONE, &step));
    for (size_t a = 0; a < WEIGHTS; a++) {
        double product = 2 * step.weights[a];
        for (size_t b = 0; b < WEIGHTS; b++)
            product += normal_entry(problem, a, b) * step.weights[b];
        check_near(product, descent.weights[a], 5e-3);
    }
}

/* With one output whose weights are all 1, the three blocks are J'J itself. The hidden one has
 * 1,020 rows, so it is factored by blocks. */
TEST(a_large_system_is_solved_too)
{
    enum {
        UNITS = 170,
        GROUP_INPUTS = 3,
        SIZE = UNITS * (GROUP_INPUTS + 1 + DESIGN_AXES),
        RANK = 40
    };
    g_autoptr(gsl_rng) random = random_new(5);
    g_auto(Network) network = network_new(GROUP_INPUTS, UNITS, 1),
                    descent = network_new_like(&network), step = network_new_like(&network);
    g_auto(Curvature) curvature = curvature_new(&network);
    g_auto(Matrix) samples = random_matrix(random, RANK, SIZE + UNITS + 1),
                   normal = matrix_new(samples.cols, samples.cols);
    matrix_multiply(PRODUCT_AT_B, 1, samples, samples, 0, normal);
    for (size_t a = 0; a < normal.rows; a++) {
        const float *row = matrix_row(normal, a);
        descent.weights[a] = (float)gsl_rng_uniform(random);
        if (a < SIZE)
            memcpy(matrix_row(curvature.hidden, a), row, SIZE * sizeof *row);
        memcpy(a < SIZE ? matrix_row(curvature.cross, a) : matrix_row(curvature.output, a - SIZE),
               row + SIZE, (UNITS + 1) * sizeof *row);
    }
    for (size_t unit = 0; unit < UNITS; unit++)
        network_output_weights(&network).data[unit] = 1;
    check_that(curvature_solve(&curvature, &network, 20, &descent, &ALONE, &step));
    for (size_t a = 0; a < normal.rows; a++) {
        double product = 20 * step.weights[a];
        for (size_t b = 0; b < normal.cols; b++)
            product += matrix_row(normal, a)[b] * step.weights[b];
        check_near(product, descent.weights[a], 2e-3);
    }
}

/* A smooth function of the site, and an offset for each group that its inputs do not explain. */
static Examples noisy_examples(gsl_rng *random)
{
    const Design design = random_design(random, GROUPS);
    g_auto(Matrix) wanted = matrix_new(ROWS, 1), offsets = random_matrix(random, 1, GROUPS);
    for (size_t row = 0; row < ROWS; row++)
        matrix_row(wanted, row)[0] = sinf(2 * design_site_input(&design, row % SITES, 1)) +
                                     0.05F * offsets.data[row / SITES];
    return (Examples){design,
                      network_pack_targets(&design, wanted, (uint32_t[]){0, 1, 2, 3}, 1, 1)};
}

TEST(training_stops_early_and_keeps_the_best_weights)
{
    g_autoptr(gsl_rng) random = random_new(4);
    g_auto(Examples) training = noisy_examples(random), validation = noisy_examples(random);
    g_auto(Network) network = network_new(INPUTS, 8, 1);
    TrainingLog log;
    check_that(network_train(&network, &training, &validation, 1, &ALONE, &log, NULL));
    assert_int_equal(log.steps, log.best_step + TRAINING_PATIENCE);
    for (size_t step = 1; step < log.steps; step++)
        check_that(log.training_error[step] < log.training_error[step - 1] &&
                   log.validation_error[step] >= log.validation_error[log.best_step - 1]);
    check_near(network_error(&network, &validation.design, validation.targets, NULL) / ROWS,
               log.validation_error[log.best_step - 1], 1e-6);
    check_between(log.validation_r2, 0.8, 1);
}

RUN_TESTS_WITH_EACH_KERNEL(CASE(outputs_and_gradient_match_finite_differences),
                           CASE(the_factored_normal_matrix_matches_finite_differences),
                           CASE(the_step_solves_the_damped_normal_equations),
                           CASE(a_large_system_is_solved_too),
                           CASE(training_stops_early_and_keeps_the_best_weights))
