/* The training subjects' mean place at each ear and direction, plus a linear effect of the body
 * measurements, by ridge regression. Right ears are mirrored and pooled with left ears: a spectrum
 * and its mirror image are alike, and so are their places. */
#include "methods/anthropometric/ear_weights.h"
#include "methods/anthropometric/regression.h"

typedef struct Model {
    Matrix means;       /* [ear and direction][dimension] */
    Matrix differences; /* from those: [training ear][direction and dimension], as left ears */
    Matrix products;    /* of the differences: [training ear][training ear] */
} Model;

static void model_free(void *value)
{
    Model *model = value;
    matrix_clear(&model->means);
    matrix_clear(&model->differences);
    matrix_clear(&model->products);
    g_free(model);
}

/* Where a matrix of differences has a row of [subject, ear and direction][dimension]. */
static float *difference_at(Matrix differences, const Grid *grid, size_t row)
{
    const size_t size = grid_size(grid), ear = row / size;
    return matrix_row(differences, ear) +
           as_left_ear(grid, ear % EAR_COUNT, row % size) * (differences.cols / size);
}

/* For the subjects of one database, from their own mean. */
static void set_differences(const Grid *grid, Matrix coordinates, Matrix differences)
{
    g_auto(Matrix) means = mean_places(coordinates, points_per_subject(grid));
    for (size_t row = 0; row < coordinates.rows; row++) {
        float *difference = difference_at(differences, grid, row);
        for (size_t dim = 0; dim < coordinates.cols; dim++)
            difference[dim] =
                matrix_row(coordinates, row)[dim] - matrix_row(means, row % means.rows)[dim];
    }
}

static bool fit(const Call *call, const TrainingSet *set, Matrix coordinates,
                Regression *regression, GError **error)
{
    const Grid *grid = &set->split->cohort->grid;
    const size_t each = points_per_subject(grid), ears = EAR_COUNT * set->count;
    Model *model = regression->model = g_new(Model, 1);
    *model = (Model){.means = mean_places(coordinates, each),
                     .differences = matrix_new(ears, grid_size(grid) * coordinates.cols),
                     .products = matrix_new(ears, ears)};
    for (size_t first = 0, end = 0; first < set->count; first = end) {
        end = split_database_end(set->split, first);
        set_differences(
            grid, matrix_rows(coordinates, first * each, (end - first) * each),
            matrix_rows(model->differences, EAR_COUNT * first, EAR_COUNT * (end - first)));
    }
    matrix_gram(PRODUCT_A_BT, 1, model->differences, 0, model->products);
    matrix_mirror(model->products);
    regression->bytes = matrix_bytes(model->differences);
    return work_continues(&call->work, error);
}

static Matrix predict(const void *fitted, const Problem *problem, size_t listeners)
{
    const Model *model = fitted;
    const size_t ears = EAR_COUNT * listeners;
    g_autofree bool *has_inputs = g_new0(bool, ears);
    const TargetProducts targets = {.cross = model->products, .own = model->products};
    g_auto(Matrix) weights = ear_weights(problem, OWN_INPUTS_PAPER, ears, &targets, has_inputs),
                   differences = matrix_new(ears, model->differences.cols);
    matrix_multiply(PRODUCT_AB, 1, weights, model->differences, 0, differences);
    const Matrix coordinates = places_for_everyone(model->means, listeners);
    for (size_t row = 0; row < coordinates.rows; row++) {
        const float *difference = difference_at(differences, problem->grid, row);
        for (size_t dim = 0; dim < coordinates.cols; dim++)
            matrix_row(coordinates, row)[dim] += difference[dim];
    }
    return coordinates;
}

const Regressor REGRESSOR_RIDGE = {
    .choice = {"ridge", "ridge", "Each direction's mean place, plus a linear effect of the inputs"},
    .takes_gaps = true,
    .fit = fit,
    .predict = predict,
    .free = model_free,
};
