#include "base/matrix.h"

#include "base/kernels/kernels.h"
#include "base/memory.h"

#include <cblas.h>
#include <string.h>

Matrix matrix_new_unset(size_t rows, size_t cols)
{
    const size_t stride = round_up(MAX(cols, 1), VEC_LANES);
    return (Matrix){array_new(float, (rows * stride)), rows, cols, stride};
}

Matrix matrix_new(size_t rows, size_t cols)
{
    const Matrix matrix = matrix_new_unset(rows, cols);
    memset(matrix.data, 0, matrix_bytes(matrix));
    return matrix;
}

void matrix_clear(Matrix *matrix)
{
    g_free(matrix_steal(matrix).data);
}

Matrix matrix_steal(Matrix *matrix)
{
    const Matrix taken = *matrix;
    *matrix = (Matrix){0};
    return taken;
}

Matrix matrix_copy(Matrix source)
{
    const Matrix copy = matrix_new(source.rows, source.cols);
    for (size_t row = 0; row < source.rows; row++)
        memcpy(matrix_row(copy, row), matrix_row(source, row), source.cols * sizeof(float));
    return copy;
}

size_t matrix_bytes(Matrix matrix)
{
    return matrix.rows * matrix.stride * sizeof(float);
}

static Factor factor_of(Matrix matrix, bool is_transposed)
{
    if (is_transposed)
        return (Factor){.data = matrix.data, .row_step = 1, .col_step = matrix.stride};
    return (Factor){.data = matrix.data, .row_step = matrix.stride, .col_step = 1};
}

static Multiplication multiplication_of(Product product, float scale, Matrix a, Matrix b,
                                        float keep, Matrix out)
{
    return (Multiplication){.left = factor_of(a, product == PRODUCT_AT_B),
                            .right = factor_of(b, product == PRODUCT_A_BT),
                            .rows = out.rows,
                            .inner = product == PRODUCT_AT_B ? a.rows : a.cols,
                            .cols = out.cols,
                            .scale = scale,
                            .keep = keep,
                            .out = out.data,
                            .out_stride = out.stride};
}

/* Our kernel matches OpenBLAS's with AVX2, and has AVX-512 on processors too new for OpenBLAS to
 * know. It loses where too few rows share the cost of packing, and with plain vectors. */
static bool suits_own_kernel(const Multiplication *job)
{
    return job->rows >= 48 && kernels() != &KERNELS_PORTABLE;
}

void matrix_multiply(Product product, float scale, Matrix a, Matrix b, float keep, Matrix out)
{
    const Multiplication job = multiplication_of(product, scale, a, b, keep, out);
    if (suits_own_kernel(&job)) {
        kernels()->multiply(&job);
        return;
    }
    cblas_sgemm(CblasRowMajor, product == PRODUCT_AT_B ? CblasTrans : CblasNoTrans,
                product == PRODUCT_A_BT ? CblasTrans : CblasNoTrans, (int)out.rows, (int)out.cols,
                (int)job.inner, scale, a.data, (int)a.stride, b.data, (int)b.stride, keep, out.data,
                (int)out.stride);
}

void matrix_gram(Product product, float scale, Matrix a, float keep, Matrix out)
{
    Multiplication job = multiplication_of(product, scale, a, a, keep, out);
    job.is_lower = true;
    if (suits_own_kernel(&job)) {
        kernels()->multiply(&job);
        return;
    }
    const bool of_columns = product == PRODUCT_AT_B;
    cblas_ssyrk(CblasRowMajor, CblasLower, of_columns ? CblasTrans : CblasNoTrans, (int)out.rows,
                (int)(of_columns ? a.rows : a.cols), scale, a.data, (int)a.stride, keep, out.data,
                (int)out.stride);
}

void matrix_mirror(Matrix square)
{
    for (size_t row = 0; row < square.rows; row++) {
        for (size_t col = 0; col < row; col++)
            matrix_row(square, col)[row] = matrix_row(square, row)[col];
    }
}

void row_remove_mean(float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    const float mean = (float)(sum / (double)count);
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
}
