#include "base/matrix.h"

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

void matrix_multiply(Product product, float scale, Matrix a, Matrix b, float keep, Matrix out)
{
    const bool of_columns = product == PRODUCT_AT_B;
    cblas_sgemm(CblasRowMajor, of_columns ? CblasTrans : CblasNoTrans,
                product == PRODUCT_A_BT ? CblasTrans : CblasNoTrans, (int)out.rows, (int)out.cols,
                (int)(of_columns ? a.rows : a.cols), scale, a.data, (int)a.stride, b.data,
                (int)b.stride, keep, out.data, (int)out.stride);
}

void matrix_gram(Product product, float scale, Matrix a, float keep, Matrix out)
{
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
