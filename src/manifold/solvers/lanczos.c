/* The block Lanczos method with full reorthogonalization, restarted from the Ritz vectors (Golub
 * and Underwood 1977). Each new block is the last one's residuals.
 *
 * ARPACK asks for one product at a time, and each is a pass over gigabytes. This gets 32 from
 * a pass. */
#include "base/random.h"
#include "manifold/solvers/eigen.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { MAX_BLOCKS = 12, MAX_ROWS = MAX_BLOCKS * OPERATOR_BLOCK, MAX_RESTARTS = 20 };

/* A pair is accepted once its residual is this small beside its own value or, for values that are
 * lost in single-precision rounding, beside the largest. */
static const double TOLERANCE = 2e-4, ROUNDING = 2e-6;

typedef struct Krylov {
    Matrix basis, images; /* orthonormal rows, and the matrix times each */
    Matrix projected;     /* images times basis' */
    size_t used;
} Krylov;

size_t eigen_of_operator_bytes(size_t size)
{
    return (2 * MAX_ROWS + 3 * OPERATOR_BLOCK) * size * sizeof(float);
}

/* Householder QR gives orthonormal rows even where the block has lost rank. */
static bool orthonormalize(Matrix block, GError **error)
{
    float reflectors[OPERATOR_BLOCK];
    const int size = (int)block.cols, stride = (int)block.stride;
    int status =
        LAPACKE_sgeqrf(LAPACK_COL_MAJOR, size, OPERATOR_BLOCK, block.data, stride, reflectors);
    if (status == 0)
        status = LAPACKE_sorgqr(LAPACK_COL_MAJOR, size, OPERATOR_BLOCK, OPERATOR_BLOCK, block.data,
                                stride, reflectors);
    if (status == LAPACK_WORK_MEMORY_ERROR)
        return fail(error, ERROR_MEMORY,
                    "there is no memory for the eigenvectors; use fewer points");
    return status == 0 ||
           fail(error, ERROR_NUMERIC, "no eigenvectors were found; is a value too large?");
}

/* Makes the next block orthonormal to the basis; twice, since once leaves rounding errors. */
static bool prepare_block(const Krylov *krylov, GError **error)
{
    const Matrix block = matrix_rows(krylov->basis, krylov->used, OPERATOR_BLOCK);
    if (krylov->used == 0)
        return orthonormalize(block, error);
    const Matrix earlier = matrix_rows(krylov->basis, 0, krylov->used);
    g_auto(Matrix) overlap = matrix_new(OPERATOR_BLOCK, krylov->used);
    for (int pass = 0; pass < 2; pass++) {
        matrix_multiply(PRODUCT_A_BT, 1, block, earlier, 0, overlap);
        matrix_multiply(PRODUCT_AB, -1, overlap, earlier, 1, block);
        if (!orthonormalize(block, error))
            return false;
    }
    return true;
}

static bool extend(Krylov *krylov, const Operator *matrix, GError **error)
{
    if (!prepare_block(krylov, error))
        return false;
    const size_t first = krylov->used;
    const Matrix images = matrix_rows(krylov->images, first, OPERATOR_BLOCK);
    if (!matrix->apply(matrix->context, matrix_rows(krylov->basis, first, OPERATOR_BLOCK), images,
                       error))
        return false;
    krylov->used += OPERATOR_BLOCK;
    const Matrix new_rows = matrix_rows(krylov->projected, first, OPERATOR_BLOCK);
    matrix_multiply(PRODUCT_A_BT, 1, images, matrix_rows(krylov->basis, 0, krylov->used), 0,
                    matrix_cols(new_rows, 0, krylov->used));
    return true;
}

/* The best block of eigenvectors within the basis, and their residuals. */
static bool estimate(const Krylov *krylov, Eigen *ritz, Matrix residuals, GError **error)
{
    const size_t used = krylov->used;
    g_autofree double *projected = g_new0(double, (used * used));
    for (size_t row = 0; row < used; row++) {
        for (size_t col = 0; col <= row; col++)
            projected[row * used + col] = matrix_row(krylov->projected, row)[col];
    }
    g_auto(Eigen) small = {0};
    if (!eigen_of_small(projected, used, OPERATOR_BLOCK, &small, error))
        return false;
    matrix_multiply(PRODUCT_AB, 1, small.vectors, matrix_rows(krylov->basis, 0, used), 0,
                    ritz->vectors);
    matrix_multiply(PRODUCT_AB, 1, small.vectors, matrix_rows(krylov->images, 0, used), 0,
                    residuals);
    for (size_t k = 0; k < OPERATOR_BLOCK; k++) {
        ritz->values[k] = small.values[k];
        cblas_saxpy((int)residuals.cols, (float)-small.values[k], matrix_row(ritz->vectors, k), 1,
                    matrix_row(residuals, k), 1);
    }
    return true;
}

static bool has_converged(const Eigen *ritz, Matrix residuals, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const double residual = cblas_snrm2((int)residuals.cols, matrix_row(residuals, k), 1);
        if (isnan(residual) ||
            residual > TOLERANCE * fabs(ritz->values[k]) + ROUNDING * fabs(ritz->values[0]))
            return false;
    }
    return true;
}

static void set_next_block(const Krylov *krylov, Matrix block)
{
    memcpy(matrix_row(krylov->basis, krylov->used), block.data, matrix_bytes(block));
}

static bool iterate(Krylov *krylov, const Operator *matrix, size_t count, const Work *work,
                    Eigen *ritz, GError **error)
{
    g_auto(Matrix) residuals = matrix_new(OPERATOR_BLOCK, matrix->size);
    for (int pass = 0; pass < MAX_BLOCKS * MAX_RESTARTS; pass++) {
        if (!work_continues(work, error) || !extend(krylov, matrix, error) ||
            !estimate(krylov, ritz, residuals, error))
            return false;
        if (has_converged(ritz, residuals, count))
            return true;
        const bool is_full = krylov->used == MAX_ROWS;
        if (is_full)
            krylov->used = 0;
        set_next_block(krylov, is_full ? ritz->vectors : residuals);
    }
    return fail(error, ERROR_NUMERIC, "the eigenvectors did not converge; try fewer dimensions");
}

bool eigen_of_operator(const Operator *matrix, size_t count, Matrix guess, const Work *work,
                       Eigen *eigen, GError **error)
{
    g_auto(Matrix) basis = matrix_new_unset(MAX_ROWS, matrix->size);
    g_auto(Matrix) images = matrix_new_unset(MAX_ROWS, matrix->size);
    g_auto(Matrix) projected = matrix_new(MAX_ROWS, MAX_ROWS);
    g_autoptr(gsl_rng) random = random_new(0);
    for (size_t row = 0; row < OPERATOR_BLOCK; row++) {
        for (size_t i = 0; i < matrix->size; i++)
            matrix_row(basis, row)[i] = row < guess.rows ? matrix_row(guess, row)[i]
                                                         : (float)gsl_rng_uniform(random) - 0.5F;
    }
    Krylov krylov = {basis, images, projected, 0};
    g_auto(Eigen) ritz = {matrix_new(OPERATOR_BLOCK, matrix->size), g_new(double, OPERATOR_BLOCK)};
    if (!iterate(&krylov, matrix, count, work, &ritz, error))
        return false;
    *eigen =
        (Eigen){matrix_copy(matrix_rows(ritz.vectors, 0, count)), g_steal_pointer(&ritz.values)};
    return true;
}
