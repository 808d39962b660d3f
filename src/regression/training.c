#include "regression/training.h"

#include "base/random.h"
#include "regression/curvature.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

/* J'J comes from this many rows for each hidden unit, up to a limit past which more rows bring no
 * better steps. The error and its gradient use them all. */
enum { CURVATURE_ROWS_PER_UNIT = 64, MOST_CURVATURE_ROWS = 2560, MIN_CURVATURE_SITES = 16 };

/* Damping for each training row. Below the least, single precision cannot solve the system. */
static const double FIRST_DAMPING = 0.1, LEAST_DAMPING = 1e-6, MOST_DAMPING = 1e4;

typedef struct Trainer {
    const Examples *examples;
    gsl_rng *random;
    Network current, descent, trial, trial_descent, step;
    Curvature curvature;
    double error, damping;
} Trainer;

void examples_clear(Examples *examples)
{
    matrix_clear(&examples->design.groups);
    matrix_clear(&examples->targets);
}

static double row_count(const Examples *examples)
{
    return (double)(examples->design.groups.rows * design_sites(&examples->design));
}

/* Small weights, but for the two axes and the bias, which spread the units over the sites. */
static void randomize(const Network *network, gsl_rng *random)
{
    const Matrix hidden = network_hidden_weights(network), output = network_output_weights(network);
    for (size_t input = 0; input < hidden.rows; input++) {
        const double spread = input < network->group_inputs ? 1 / sqrt((double)hidden.rows) : 1;
        for (size_t unit = 0; unit < hidden.cols; unit++)
            matrix_row(hidden, input)[unit] = (float)gsl_ran_gaussian(random, spread);
    }
    for (size_t i = 0; i < output.rows * output.cols; i++)
        output.data[i] = (float)gsl_ran_gaussian(random, 0.5 / sqrt((double)output.cols));
}

static Trainer trainer_new(const Network *shape, const Examples *examples, uint64_t seed)
{
    Trainer trainer = {examples,
                       random_new(seed),
                       network_new_like(shape),
                       network_new_like(shape),
                       network_new_like(shape),
                       network_new_like(shape),
                       network_new_like(shape),
                       curvature_new(shape),
                       0,
                       FIRST_DAMPING};
    randomize(&trainer.current, trainer.random);
    trainer.error =
        network_error(&trainer.current, &examples->design, examples->targets, &trainer.descent);
    return trainer;
}

static void trainer_clear(Trainer *trainer)
{
    gsl_rng_free(trainer->random);
    network_clear(&trainer->current);
    network_clear(&trainer->descent);
    network_clear(&trainer->trial);
    network_clear(&trainer->trial_descent);
    network_clear(&trainer->step);
    curvature_clear(&trainer->curvature);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trainer, trainer_clear)

/* Each group gets one site from each of several equal runs, so that the sample covers the grid. */
static void sample_curvature(Trainer *trainer)
{
    const Design *design = &trainer->examples->design;
    const size_t groups = design->groups.rows, site_count = design_sites(design);
    const size_t share =
        MIN(CURVATURE_ROWS_PER_UNIT * trainer->current.hidden, MOST_CURVATURE_ROWS) / groups;
    const size_t per_group = MIN(MAX(share, MIN_CURVATURE_SITES), site_count);
    g_autofree uint32_t *sites = g_new(uint32_t, groups * per_group);
    for (size_t i = 0; i < groups * per_group; i++) {
        const double position = (double)(i % per_group) + gsl_rng_uniform(trainer->random);
        sites[i] = (uint32_t)(position * (double)site_count / (double)per_group);
    }
    curvature_measure(&trainer->curvature, &trainer->current, design, sites, per_group);
}

static void swap(Network *a, Network *b)
{
    const Network kept = *a;
    *a = *b;
    *b = kept;
}

/* Takes the step if it lowers the error, and then adapts the damping to how well the fall was
 * foreseen (Nielsen 1999). */
static bool try_step(Trainer *trainer, const Work *work)
{
    const Examples *examples = trainer->examples;
    const double damping = trainer->damping * row_count(examples);
    if (!curvature_solve(&trainer->curvature, &trainer->current, (float)damping, &trainer->descent,
                         work, &trainer->step))
        return false;
    double foreseen = 0;
    for (size_t i = 0; i < network_weight_count(&trainer->step); i++) {
        const double change = trainer->step.weights[i];
        trainer->trial.weights[i] = (float)(trainer->current.weights[i] + change);
        foreseen += change * (damping * change + trainer->descent.weights[i]);
    }
    const double error = network_error(&trainer->trial, &examples->design, examples->targets,
                                       &trainer->trial_descent);
    if (!(error < trainer->error))
        return false;
    const double gain = (trainer->error - error) / foreseen;
    trainer->damping =
        MAX(trainer->damping * MAX(1.0 / 3, 1 - pow(2 * gain - 1, 3)), LEAST_DAMPING);
    trainer->error = error;
    swap(&trainer->current, &trainer->trial);
    swap(&trainer->descent, &trainer->trial_descent);
    return true;
}

/* False at a minimum, where no step helps. */
static bool take_step(Trainer *trainer, const Work *work)
{
    sample_curvature(trainer);
    while (trainer->damping < MOST_DAMPING && !work_is_cancelled(work)) {
        if (try_step(trainer, work))
            return true;
        trainer->damping *= 4;
    }
    return false;
}

/* The sum of squares about each output's own mean. */
static double total_variation(const Examples *examples, size_t outputs)
{
    double variation = 0;
    for (size_t output = 0; output < outputs; output++) {
        double sum = 0;
        for (size_t row = output; row < examples->targets.rows; row += outputs) {
            for (size_t site = 0; site < design_sites(&examples->design); site++) {
                const double value = matrix_row(examples->targets, row)[site];
                sum += value;
                variation += value * value;
            }
        }
        variation -= sum * sum / row_count(examples);
    }
    return variation;
}

bool network_train(Network *network, const Examples *training, const Examples *validation,
                   uint64_t seed, const Work *work, TrainingLog *log, GError **error)
{
    const double outputs = (double)network->outputs;
    g_auto(Trainer) trainer = trainer_new(network, training, seed);
    double best_error = INFINITY;
    *log = (TrainingLog){0};
    for (bool has_moved = true; has_moved && log->steps < TRAINING_MAX_STEPS &&
                                log->steps < log->best_step + TRAINING_PATIENCE;) {
        has_moved = take_step(&trainer, work);
        const double held_out =
            network_error(&trainer.current, &validation->design, validation->targets, NULL);
        const Progress progress = {.step = ++log->steps,
                                   .training_error = trainer.error / row_count(training) / outputs,
                                   .validation_error = held_out / row_count(validation) / outputs};
        log->training_error[log->steps - 1] = (float)progress.training_error;
        log->validation_error[log->steps - 1] = (float)progress.validation_error;
        work_report(work, &progress);
        if (held_out < best_error) {
            best_error = held_out;
            log->best_step = log->steps;
            memcpy(network->weights, trainer.current.weights,
                   network_weight_count(network) * sizeof(float));
        }
    }
    const double variation = total_variation(validation, network->outputs);
    log->validation_r2 = variation > 0 ? 1 - best_error / variation : 0;
    return work_continues(work, error);
}
