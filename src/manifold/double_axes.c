/* Principal components by deflation (Hotelling 1933): the axes that the scatter matrix resolves are
 * projected out of the points, and the scatter of what is left is taken anew. */
#include "manifold/double_axes.h"

#include "base/memory.h"

#include <cblas.h>
#include <lapacke.h>

/* A variance above this share of the largest has about eight correct digits. */
static const double RESOLVED = 1e-8;

bool double_eigenvectors(double *symmetric, size_t size, double *values, GError **error)
{
    const int n = (int)size;
    return LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', n, symmetric, n, values) == 0 ||
           fail(error, ERROR_NUMERIC, "no eigenvectors were found; is a value too large?");
}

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
        const float rounded = (float)along;
        matrix_row(embedding->coordinates, row)[dim] = rounded;
        matrix_row(embedding->remainders, row)[dim] = (float)(along - rounded);
    }
}

bool double_components(double *values, size_t count, size_t columns, size_t dims, const Work *work,
                       Embedding *embedding, GError **error)
{
    embedding->coordinates = matrix_new(count, dims);
    embedding->remainders = matrix_new(count, dims);
    g_autofree double *axes = array_new0(double, (columns * columns));
    g_autofree double *variances = g_new(double, columns);
    const int width = (int)columns;
    for (size_t dim = 0; dim < dims;) {
        remove_means(values, count, columns);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, width, (int)count, 1, values, width, 0,
                    axes, width);
        if (!work_continues(work, error) || !double_eigenvectors(axes, columns, variances, error))
            return false;
        const double least = RESOLVED * variances[columns - 1];
        if (!(least > 0))
            break;
        for (size_t k = columns; k-- > 0 && dim < dims && variances[k] > least;)
            take_axis(values, columns, axes + k * columns, embedding, dim++);
    }
    return true;
}
