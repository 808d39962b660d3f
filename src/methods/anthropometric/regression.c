#include "methods/anthropometric/regression.h"

#include "base/random.h"
#include "base/reading.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { VALIDATION_SHARE = 5 };

const Setting SETTING_HIDDEN = {
    .name = "hidden",
    .kind = &KIND_NUMBER,
    .initial = "35",
    .label = "Hidden units",
    .help = "Hidden units of the network that maps body measures to the embedding",
    .min = 1,
    .max = 200};

static void regression_free(Regression *regression)
{
    network_clear(&regression->network);
    g_free(regression);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)

/* One scale for all components, since reconstruction goes by plain distance in the embedding. */
static float target_scale(Matrix coordinates, size_t dims)
{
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
static Design design_for(const Regression *regression, const Grid *grid, Matrix scores,
                         const uint32_t *ears, size_t count)
{
    Design design = {.groups = matrix_new(count, regression->input_count + 1),
                     .axis_sizes = {grid->azimuth_count, grid->elevation_count}};
    standardize_axis(grid->azimuths_deg, grid->azimuth_count, design.axes[0]);
    standardize_axis(grid->elevations_deg, grid->elevation_count, design.axes[1]);
    for (size_t ear = 0; ear < count; ear++) {
        float *inputs = matrix_row(design.groups, ear);
        for (size_t i = 0; i < regression->input_count; i++) {
            const float score = matrix_row(scores, ears ? ears[ear] : ear)[regression->inputs[i]];
            inputs[i] = isnan(score) ? 0 : score_limited(score);
        }
        inputs[regression->input_count] = ear % EAR_COUNT == EAR_LEFT ? 1 : -1;
    }
    return design;
}

/* `chosen` are places among the training subjects. */
static Examples examples_of(const Regression *regression, const TrainingSet *set,
                            Matrix coordinates, const uint32_t *chosen, size_t count)
{
    g_autofree uint32_t *ears = g_new(uint32_t, EAR_COUNT * count);
    for (size_t i = 0; i < EAR_COUNT * count; i++)
        ears[i] = (uint32_t)((size_t)chosen[i / EAR_COUNT] * EAR_COUNT + i % EAR_COUNT);
    const Design design =
        design_for(regression, &set->split->cohort->grid, set->scores, ears, EAR_COUNT * count);
    return (Examples){design,
                      network_pack_targets(&design, coordinates, ears, regression->network.outputs,
                                           regression->target_scale)};
}

/* A new array of the places among the training subjects, with a random fifth of the people first:
 * the `held_out` that validate. Any finer split would put a listener on both sides. */
static uint32_t *validation_first(const Split *split, size_t *held_out)
{
    g_autoptr(gsl_rng) random = random_new(fold_seed(split, STREAM_VALIDATION));
    g_autofree uint32_t *shuffled = random_permutation(random, split->people_count);
    uint32_t *order = g_new(uint32_t, split->training_count);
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

static void *train(const Call *call, size_t *bytes, GError **error)
{
    const TrainingSet *set = stage_get(call, &STAGE_TRAINING_ON_GRID, error);
    const Reduction *reduction =
        set ? stage_get(call, method_of(call->settings)->reducer->stage, error) : NULL;
    if (!reduction)
        return NULL;
    const Matrix coordinates = reduction->embedding.coordinates;
    g_autoptr(Regression) regression = g_new0(Regression, 1);
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        if (is_input(call->settings, OWN_INPUTS_PAPER, measure))
            regression->inputs[regression->input_count++] = measure;
    }
    regression->network =
        network_new(regression->input_count + 1, settings_count(call->settings, &SETTING_HIDDEN),
                    settings_count(call->settings, &SETTING_DIMS));
    regression->target_scale = target_scale(coordinates, regression->network.outputs);

    size_t held_out = 0;
    g_autofree uint32_t *order = validation_first(set->split, &held_out);
    g_auto(Examples) validation = examples_of(regression, set, coordinates, order, held_out);
    g_auto(Examples) training =
        examples_of(regression, set, coordinates, order + held_out, set->count - held_out);
    if (!network_train(&regression->network, &training, &validation,
                       fold_seed(set->split, STREAM_WEIGHTS), &call->work, &regression->log, error))
        return NULL;
    *bytes = sizeof *regression + network_weight_count(&regression->network) * sizeof(float);
    return g_steal_pointer(&regression);
}

const Stage STAGE_REGRESSION = {.phase = "network",
                                .reads = SETTING_LIST(POINTS_READ, &SETTING_METHOD),
                                .compute = train,
                                .free = (GDestroyNotify)regression_free};

static void *report_regression(const Call *call, size_t *bytes, GError **error)
{
    const Regression *regression = stage_get(call, &STAGE_REGRESSION, error);
    if (!regression)
        return NULL;
    GArray *readings = readings_new();
    readings_add(readings, "network", "validation_r2", regression->log.validation_r2);
    readings_add(readings, "network", "steps", (double)regression->log.steps);
    *bytes = readings->len * sizeof(Reading);
    return readings;
}

const Stage STAGE_REGRESSION_REPORT = {.phase = "network",
                                       .reads = SETTING_LIST(POINTS_READ, &SETTING_METHOD),
                                       .compute = report_regression,
                                       .free = (GDestroyNotify)g_array_unref};

Matrix regression_predict(const Regression *regression, const Grid *grid, Matrix scores)
{
    g_auto(Examples) unknown = {.design = design_for(regression, grid, scores, NULL, scores.rows)};
    const Matrix coordinates = network_predict(&regression->network, &unknown.design);
    for (size_t i = 0; i < coordinates.rows * coordinates.stride; i++)
        coordinates.data[i] /= regression->target_scale;
    return coordinates;
}
