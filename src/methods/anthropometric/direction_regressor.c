/* The regressor that ignores the listener: each ear and direction gets the training subjects' mean
 * place. */
#include "methods/anthropometric/regression.h"

Matrix mean_places(Matrix coordinates, size_t rows_each)
{
    const Matrix means = matrix_new(rows_each, coordinates.cols);
    const size_t subjects = coordinates.rows / rows_each;
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < coordinates.cols; dim++)
            matrix_row(means, row % rows_each)[dim] +=
                matrix_row(coordinates, row)[dim] / (float)subjects;
    }
    return means;
}

Matrix places_for_everyone(Matrix places, size_t listeners)
{
    const Matrix all = matrix_new_unset(listeners * places.rows, places.cols);
    for (size_t i = 0; i < listeners; i++)
        memcpy(matrix_row(all, i * places.rows), places.data, matrix_bytes(places));
    return all;
}

static bool fit(const Call *call, const TrainingSet *set, Matrix coordinates,
                Regression *regression, GError **error)
{
    const Matrix means = mean_places(coordinates, coordinates.rows / set->count);
    regression->model = g_memdup2(&means, sizeof means);
    regression->bytes = matrix_bytes(means);
    return work_continues(&call->work, error);
}

static Matrix predict(const void *means, G_GNUC_UNUSED const Problem *problem, size_t listeners)
{
    return places_for_everyone(*(const Matrix *)means, listeners);
}

const Regressor REGRESSOR_DIRECTION = {
    .choice = {"direction", "direction", "Ignores the listener: each direction's mean place"},
    .takes_gaps = true,
    .fit = fit,
    .predict = predict,
    .free = free_boxed_matrix,
};
