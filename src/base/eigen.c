/* Small matrices go to LAPACK's dsyevr (Dhillon and Parlett 2004), and large ones to block Lanczos.
 */
#include "base/eigen.h"

#include "base/lanczos.h"

#include <lapacke.h>

void eigen_clear(Eigen *eigen)
{
    matrix_clear(&eigen->vectors);
    g_clear_pointer(&eigen->values, g_free);
}

/* Finds the largest `sought`, and keeps the largest `count`. */
static bool solve(double *symmetric, size_t size, size_t sought, size_t count, Eigen *eigen)
{
    g_autofree double *values = g_new(double, size);
    g_autofree double *vectors = g_new(double, size *sought);
    g_autofree int *support = g_new(int, 2 * size);
    const int n = (int)size;
    int found = 0;
    if (LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', n, symmetric, n, 0, 0, n - (int)sought + 1,
                       n, 0, &found, values, vectors, n, support) != 0 ||
        found != (int)sought)
        return false;

    *eigen = (Eigen){.vectors = matrix_new(count, size), .values = g_new(double, count)};
    for (size_t k = 0; k < count; k++) {
        const size_t rising = sought - 1 - k;
        eigen->values[k] = values[rising];
        for (size_t i = 0; i < size; i++)
            matrix_row(eigen->vectors, k)[i] = (float)vectors[rising * size + i];
    }
    return true;
}

bool eigen_of_small(double *symmetric, size_t size, size_t count, Eigen *eigen, GError **error)
{
    /* Seeking a few is quicker, but its bisection cannot stop in the midst of equal values. */
    g_autofree double *copy = g_memdup2(symmetric, size * size * sizeof *symmetric);
    return solve(copy, size, count, count, eigen) || solve(symmetric, size, size, count, eigen) ||
           fail(error, ERROR_NUMERIC, "no eigenvectors were found; is a value too large?");
}

static bool apply_matrix(void *context, Matrix vectors, Matrix products,
                         G_GNUC_UNUSED GError **error)
{
    matrix_multiply(PRODUCT_AB, 1, vectors, *(const Matrix *)context, 0, products);
    return true;
}

bool eigen_of_matrix(Matrix symmetric, size_t count, const Work *work, Eigen *eigen, GError **error)
{
    const size_t size = symmetric.rows;
    if (size >= LANCZOS_MIN_SIZE && count <= LANCZOS_MAX_COUNT) {
        const Operator matrix = {size, apply_matrix, &symmetric};
        return lanczos(&matrix, count, (Matrix){0}, work, eigen, error);
    }
    g_autofree double *packed = g_new(double, size *size);
    for (size_t row = 0; row < size; row++) {
        for (size_t col = 0; col < size; col++)
            packed[row * size + col] = matrix_row(symmetric, row)[col];
    }
    return eigen_of_small(packed, size, count, eigen, error);
}
