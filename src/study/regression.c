#include "study/regression.h"

#include "base/random.h"
#include "study/condition.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { VALIDATION_SHARE = 5 };

static void regression_free(Regression *regression)
{
    network_clear(&regression->network);
    g_free(regression);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)

static const Anthropometry *training_measures(const Fold *fold, size_t index)
{
    return &cohort_subject(fold->cohort, fold->training[index])->measures;
}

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

static Design design_for(const Regression *regression, const Grid *grid,
                         const Anthropometry *listeners, size_t count)
{
    Design design = {matrix_new(EAR_COUNT * count, PAPER_FEATURES + 1),
                     {grid->azimuth_count, grid->elevation_count},
                     {{0}}};
    standardize_axis(grid->azimuths_deg, grid->azimuth_count, design.axes[0]);
    standardize_axis(grid->elevations_deg, grid->elevation_count, design.axes[1]);
    for (size_t ear = 0; ear < design.groups.rows; ear++) {
        float *inputs = matrix_row(design.groups, ear);
        for (size_t i = 0; i < PAPER_FEATURES; i++) {
            const double score =
                standard_score_limited(&regression->standard, &listeners[ear / EAR_COUNT],
                                       PAPER_MEASURES[i], ear % EAR_COUNT);
            inputs[i] = isnan(score) ? 0 : (float)score;
        }
        inputs[PAPER_FEATURES] = ear % EAR_COUNT == EAR_LEFT ? 1 : -1;
    }
    return design;
}

/* `chosen` are places in the fold's list of training subjects. */
static Examples examples_of(const Regression *regression, const Fold *fold, Matrix coordinates,
                            const uint32_t *chosen, size_t count)
{
    g_autofree Anthropometry *listeners = g_new(Anthropometry, count);
    g_autofree uint32_t *ears = g_new(uint32_t, EAR_COUNT * count);
    for (size_t i = 0; i < count; i++) {
        listeners[i] = *training_measures(fold, chosen[i]);
        for (uint32_t ear = 0; ear < EAR_COUNT; ear++)
            ears[i * EAR_COUNT + ear] = chosen[i] * EAR_COUNT + ear;
    }
    const Design design = design_for(regression, &fold->cohort->grid, listeners, count);
    return (Examples){design,
                      network_pack_targets(&design, coordinates, ears, regression->network.outputs,
                                           regression->target_scale)};
}

static void *train(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    const Reduction *reduction =
        fold ? stage_get(call, condition_at(call->task.method)->reducer->stage, error) : NULL;
    if (!reduction)
        return NULL;
    const Matrix coordinates = reduction->embedding.coordinates;
    g_autoptr(Regression) regression = g_new0(Regression, 1);
    regression->network = network_new(PAPER_FEATURES + 1, (size_t)call->settings->hidden,
                                      (size_t)call->settings->dims);
    regression->target_scale = target_scale(coordinates, regression->network.outputs);
    regression->standard = fold->standard;

    /* Whole subjects are held out: a split by rows would put every listener on both sides. */
    g_autoptr(gsl_rng) random = random_new(fold_seed(fold, STREAM_VALIDATION));
    g_autofree uint32_t *order = random_permutation(random, fold->training_count);
    const size_t held_out = MAX(fold->training_count / VALIDATION_SHARE, 1);
    g_auto(Examples) validation = examples_of(regression, fold, coordinates, order, held_out);
    g_auto(Examples) training = examples_of(regression, fold, coordinates, order + held_out,
                                            fold->training_count - held_out);
    if (!network_train(&regression->network, &training, &validation,
                       fold_seed(fold, STREAM_WEIGHTS), &call->work, &regression->log, error))
        return NULL;
    *bytes = sizeof *regression + network_weight_count(&regression->network) * sizeof(float);
    return g_steal_pointer(&regression);
}

const Stage STAGE_REGRESSION = {"network", REGRESSION_DEPENDS, train,
                                .free = (GDestroyNotify)regression_free};

Matrix regression_predict(const Regression *regression, const Grid *grid,
                          const Anthropometry *listeners, size_t count)
{
    g_auto(Examples) unknown = {design_for(regression, grid, listeners, count), {0}};
    const Matrix coordinates = network_predict(&regression->network, &unknown.design);
    for (size_t i = 0; i < coordinates.rows * coordinates.stride; i++)
        coordinates.data[i] /= regression->target_scale;
    return coordinates;
}
