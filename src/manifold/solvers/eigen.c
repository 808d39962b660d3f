/* A small matrix is made tridiagonal and solved by divide and conquer (Gu and Eisenstat 1995), as
 * in LAPACK's dsyevd, but only the wanted vectors are turned back. A large one goes to block
 * Lanczos. */
#include "manifold/solvers/eigen.h"

#include <cblas.h>
#include <lapacke.h>

bool eigen_all(double *symmetric, size_t size, double *values, GError **error)
{
    const int n = (int)size;
    return LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', n, symmetric, n, values) == 0 ||
           fail(error, ERROR_NUMERIC, "no eigenvectors were found; is a value too large?");
}

void eigen_clear(Eigen *eigen)
{
    matrix_clear(&eigen->vectors);
    g_clear_pointer(&eigen->values, g_free);
}

/* The solver's signs are arbitrary. This makes each vector's largest element positive. */
static void settle_signs(double *vectors, size_t size, size_t count)
{
    for (double *vector = vectors; vector < vectors + count * size; vector += size) {
        if (vector[cblas_idamax((int)size, vector, 1)] < 0)
            cblas_dscal((int)size, -1, vector, 1);
    }
}

/* Sets all the values, rising, and the last `count` of the vectors. LAPACK's drivers for a few
 * vectors are of no use: among equal values, their bisection fails and writes out of bounds. */
static bool solve(double *symmetric, size_t size, size_t count, double *values, double *vectors)
{
    g_autofree double *off_diagonal = g_new(double, size), *reflectors = g_new(double, size);
    const int n = (int)size;
    if (LAPACKE_dsytrd(LAPACK_COL_MAJOR, 'U', n, symmetric, n, values, off_diagonal, reflectors) !=
            0 ||
        LAPACKE_dstedc(LAPACK_COL_MAJOR, 'I', n, values, off_diagonal, vectors, n) != 0)
        return false;
    double *wanted = vectors + (size - count) * size;
    settle_signs(wanted, size, count);
    return LAPACKE_dormtr(LAPACK_COL_MAJOR, 'L', 'U', 'N', n, (int)count, symmetric, n, reflectors,
                          wanted, n) == 0;
}

bool eigen_of_small(double *symmetric, size_t size, size_t count, Eigen *eigen, GError **error)
{
    g_autofree double *values = g_new(double, size);
    g_autofree double *vectors = g_new(double, (size * size));
    if (count > size || !solve(symmetric, size, count, values, vectors))
        return fail(error, ERROR_NUMERIC, "no eigenvectors were found; is a value too large?");

    *eigen = (Eigen){.vectors = matrix_new(count, size), .values = g_new(double, count)};
    for (size_t k = 0; k < count; k++) {
        const size_t rising = size - 1 - k;
        eigen->values[k] = values[rising];
        for (size_t i = 0; i < size; i++)
            matrix_row(eigen->vectors, k)[i] = (float)vectors[rising * size + i];
    }
    return true;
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
    if (size >= OPERATOR_MIN_SIZE && count <= OPERATOR_MAX_COUNT) {
        const Operator matrix = {size, apply_matrix, &symmetric};
        return eigen_of_operator(&matrix, count, (Matrix){0}, work, eigen, error);
    }
    g_autofree double *packed = g_new(double, (size * size));
    for (size_t row = 0; row < size; row++) {
        for (size_t col = 0; col < size; col++)
            packed[row * size + col] = matrix_row(symmetric, row)[col];
    }
    return eigen_of_small(packed, size, count, eigen, error);
}
