/* The network that maps a listener's measurements and a direction to a place in the embedding
 * (Grijalva et al. 2016, section V-B). */
#include "methods/anthropometric/regression.h"

#include "base/random.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { VALIDATION_SHARE = 5 };

const Setting SETTING_HIDDEN = {
    .name = "hidden",
    .kind = &KIND_NUMBER,
    .initial = "35",
    .label = "Hidden units",
    .help = "Hidden units of the network that maps body measurements to the embedding",
    .min = 1,
    .max = 200};

typedef struct Model {
    Network network;

    float target_scale;
} Model;

static void model_free(void *model)
{
    network_clear(&((Model *)model)->network);
    g_free(model);
}

/* One scale for all components, since reconstruction goes by plain distance in the embedding. */
static float target_scale(Matrix coordinates)
{
    const size_t dims = coordinates.cols;
    double squares = 0;
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < dims; dim++)
            squares += matrix_row(coordinates, row)[dim] * matrix_row(coordinates, row)[dim];
    }
    return squares > 0 ? (float)sqrt((double)(coordinates.rows * dims) / squares) : 1;
}

static void standardize_axis(const double *angles_deg, size_t count, float *axis)
{
    const double mean = gsl_stats_mean(angles_deg, 1, count),
                 deviation = gsl_stats_sd(angles_deg, 1, count);
    for (size_t i = 0; i < count; i++)
        axis[i] = (float)((angles_deg[i] - mean) / deviation);
}

/* For the `count` ears that `ears` lists among the rows of `scores`, or the first so many. */
static Design design_for(const Grid *grid, Matrix scores, const uint32_t *ears, size_t count)
{
    Design design = {.groups = matrix_new(count, scores.cols + 1),
                     .axis_sizes = {grid->azimuth_count, grid->elevation_count}};
    standardize_axis(grid->azimuths_deg, grid->azimuth_count, design.axes[0]);
    standardize_axis(grid->elevations_deg, grid->elevation_count, design.axes[1]);
    for (size_t ear = 0; ear < count; ear++) {
        float *inputs = matrix_row(design.groups, ear);
        for (size_t i = 0; i < scores.cols; i++) {
            const float score = matrix_row(scores, ears ? ears[ear] : ear)[i];
            inputs[i] = isnan(score) ? 0 : score_limited(score);
        }
        inputs[scores.cols] = ear % EAR_COUNT == EAR_LEFT ? 1 : -1;
    }
    return design;
}

/* `chosen` are places among the training subjects. */
static Examples examples_of(const Model *model, const Grid *grid, Matrix scores, Matrix coordinates,
                            const uint32_t *chosen, size_t count)
{
    g_autofree uint32_t *ears = g_new(uint32_t, EAR_COUNT * count);
    for (size_t i = 0; i < EAR_COUNT * count; i++)
        ears[i] = (uint32_t)((size_t)chosen[i / EAR_COUNT] * EAR_COUNT + i % EAR_COUNT);
    const Design design = design_for(grid, scores, ears, EAR_COUNT * count);
    return (Examples){design, network_pack_targets(&design, coordinates, ears,
                                                   model->network.outputs, model->target_scale)};
}

/* A new array of the places among the training subjects, with a random fifth of the people first:
 * the `held_out` that validate. Any finer split would put a listener on both sides. */
static uint32_t *validation_first(const Split *split, uint64_t seed, size_t *held_out)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *shuffled = random_permutation(random, split->people_count);
    uint32_t *order = g_new0(uint32_t, split->training_count);
    size_t count = 0;
    for (size_t i = 0; i < split->people_count; i++) {
        for (uint32_t place = 0; place < split->training_count; place++) {
            if (split->people[place] == shuffled[i])
                order[count++] = place;
        }
        if (i < MAX(split->people_count / VALIDATION_SHARE, 1))
            *held_out = count;
    }
    return order;
}

static bool fit(const Call *call, const TrainingSet *set, Matrix coordinates,
                Regression *regression, GError **error)
{
    work_begin(&call->work, "network");
    Model *model = regression->model = g_new0(Model, 1);
    const Grid *grid = &set->split->cohort->grid;
    g_auto(Matrix) scores = training_inputs(call->settings, OWN_INPUTS_PAPER, set);
    model->network = network_new(scores.cols + 1, settings_count(call->settings, &SETTING_HIDDEN),
                                 coordinates.cols);
    model->target_scale = target_scale(coordinates);
    regression->bytes = network_weight_count(&model->network) * sizeof(float);

    size_t held_out = 0;
    g_autofree uint32_t *order =
        validation_first(set->split, fold_seed(call->settings, STREAM_VALIDATION), &held_out);
    g_auto(Examples) validation = examples_of(model, grid, scores, coordinates, order, held_out);
    g_auto(Examples) training =
        examples_of(model, grid, scores, coordinates, order + held_out, set->count - held_out);
    return network_train(&model->network, &training, &validation,
                         fold_seed(call->settings, STREAM_WEIGHTS), &call->work, &regression->log,
                         error);
}

/* A measurement that is missing is taken to be the mean. */
static Matrix predict(const void *fitted, const Problem *problem, size_t listeners)
{
    const Model *model = fitted;
    g_auto(Matrix) scores = listener_inputs(problem->call->settings, OWN_INPUTS_PAPER,
                                            problem->training, problem->anthropometry, listeners);
    g_auto(Examples) unknown = {.design = design_for(problem->grid, scores, NULL, scores.rows)};
    const Matrix coordinates = network_predict(&model->network, &unknown.design);
    for (size_t i = 0; i < coordinates.rows * coordinates.stride; i++)
        coordinates.data[i] /= model->target_scale;
    return coordinates;
}

const Regressor REGRESSOR_NETWORK = {
    .choice = {"network", "network", "The paper's neural network"},
    .settings = SETTING_LIST(&SETTING_HIDDEN, &SETTING_REPEAT),
    .fit = fit,
    .predict = predict,
    .free = model_free,
};
