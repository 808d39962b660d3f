/* Principal components by deflation (Hotelling 1933): the axes that the scatter matrix resolves are
 * projected out of the points, and the scatter of what is left is taken anew. */
#include "manifold/double_axes.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>

/* A variance above this share of the largest has about eight correct digits. */
static const double RESOLVED = 1e-8;

static void remove_means(double *values, size_t count, size_t columns)
{
    g_autofree double *means = g_new0(double, columns);
    for (size_t row = 0; row < count; row++)
        cblas_daxpy((int)columns, 1 / (double)count, values + row * columns, 1, means, 1);
    for (size_t row = 0; row < count; row++)
        cblas_daxpy((int)columns, -1, means, 1, values + row * columns, 1);
}

/* Moves the points' coordinates along `axis` into a component. */
static void take_axis(double *values, size_t columns, const double *axis,
                      const Embedding *embedding, size_t dim)
{
    for (size_t row = 0; row < embedding->coordinates.rows; row++) {
        double *point = values + row * columns;
        const double along = cblas_ddot((int)columns, point, 1, axis, 1);
        cblas_daxpy((int)columns, -along, axis, 1, point, 1);
        embedding_set_coordinate(embedding, row, dim, along);
    }
    for (size_t column = 0; column < columns && embedding->pca; column++) {
        const float rounded = (float)axis[column];
        matrix_row(embedding->pca->axes.vectors, dim)[column] = rounded;
        matrix_row(embedding->pca->remainders, dim)[column] = (float)(axis[column] - rounded);
    }
}

bool double_components(double *values, size_t count, size_t columns, size_t dims, const Work *work,
                       Embedding *embedding, GError **error)
{
    embedding->coordinates = matrix_new(count, dims);
    embedding->remainders = matrix_new(count, dims);
    if (embedding->pca)
        embedding->pca->remainders = matrix_new(dims, columns);
    g_autofree double *axes = array_new0(double, (columns * columns));
    g_autofree double *variances = g_new(double, columns);
    const int width = (int)columns;
    for (size_t dim = 0; dim < dims;) {
        remove_means(values, count, columns);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, width, (int)count, 1, values, width, 0,
                    axes, width);
        if (!work_continues(work, error) || !eigen_all(axes, columns, variances, error))
            return false;
        const double least = RESOLVED * variances[columns - 1];
        if (!(least > 0))
            break;
        for (size_t k = columns; k-- > 0 && dim < dims && variances[k] > least;)
            take_axis(values, columns, axes + k * columns, embedding, dim++);
    }
    return true;
}

/* Of the points near the middle, whose coordinates have the most digits to spare. */
static size_t central_row(Matrix coordinates)
{
    size_t best = 0;
    for (size_t row = 1; row < coordinates.rows; row++) {
        if (fabsf(*matrix_row(coordinates, row)) < fabsf(*matrix_row(coordinates, best)))
            best = row;
    }
    return best;
}

void double_project(const Embedding *fitted, const DoublePoints *fitted_points,
                    const DoublePoints *points, Embedding *placed)
{
    const DoublePoints axes = {points_of(fitted->pca->axes.vectors), fitted->pca->remainders};
    const size_t columns = axes.rounded.matrix.cols, dims = axes.rounded.count;
    const size_t origin = central_row(fitted->coordinates);
    placed->coordinates = matrix_new(points->rounded.count, dims);
    placed->remainders = matrix_new(points->rounded.count, dims);
    g_autofree double *rest = g_new(double, columns);
    for (size_t row = 0; row < points->rounded.count; row++) {
        for (size_t i = 0; i < columns; i++)
            rest[i] = double_value(points, row, i) - double_value(fitted_points, origin, i);
        for (size_t dim = 0; dim < dims; dim++) {
            double along = 0;
            for (size_t i = 0; i < columns; i++)
                along += rest[i] * double_value(&axes, dim, i);
            for (size_t i = 0; i < columns; i++)
                rest[i] -= along * double_value(&axes, dim, i);
            embedding_set_coordinate(placed, row, dim,
                                     embedding_coordinate(fitted, origin, dim) + along);
        }
    }
}
