/* Row-major single-precision matrices, views of them, and their products. */
#pragma once

#include "base/simd.h"

#include <glib.h>

typedef struct Matrix {
    float *data;
    size_t rows, cols;
    size_t stride; /* floats from one row to the next */
} Matrix;

/* Zeroed. Rows are padded with zeros to whole vectors, and kernels rely on the padding. */
Matrix matrix_new(size_t rows, size_t cols);

/* The same with nothing set, for a large matrix whose every float the caller will write. */
Matrix matrix_new_unset(size_t rows, size_t cols);

void matrix_clear(Matrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

/* Takes the matrix out of *matrix, as g_steal_pointer does. */
Matrix matrix_steal(Matrix *matrix);

/* A new matrix with the values of `source`, which may be a view. */
Matrix matrix_copy(Matrix source);

size_t matrix_bytes(Matrix matrix);

INLINE float *matrix_row(Matrix matrix, size_t row)
{
    return matrix.data + row * matrix.stride;
}

/* Views share their matrix's floats and are never cleared. */
INLINE Matrix matrix_rows(Matrix matrix, size_t first, size_t count)
{
    return (Matrix){matrix_row(matrix, first), count, matrix.cols, matrix.stride};
}

INLINE Matrix matrix_cols(Matrix matrix, size_t first, size_t count)
{
    return (Matrix){matrix.data + first, matrix.rows, count, matrix.stride};
}

typedef enum { PRODUCT_AB, PRODUCT_AT_B, PRODUCT_A_BT } Product;

/* out = scale * product + keep * out */
void matrix_multiply(Product product, float scale, Matrix a, Matrix b, float keep, Matrix out);

/* The lower triangle of out = scale * product + keep * out, where the product is A'A or AA' */
void matrix_gram(Product product, float scale, Matrix a, float keep, Matrix out);

/* Copies the lower triangle of a square matrix to the upper. */
void matrix_mirror(Matrix square);

/* Some rows of a matrix from matrix_new, as points in space. */
typedef struct Points {
    Matrix matrix;
    const uint32_t *rows; /* NULL for the first `count` rows */
    size_t count;
} Points;

INLINE Points points_of(Matrix matrix)
{
    return (Points){matrix, NULL, matrix.rows};
}

INLINE size_t points_row(const Points *points, size_t index)
{
    return points->rows ? points->rows[index] : index;
}

INLINE const float *points_at(const Points *points, size_t index)
{
    return matrix_row(points->matrix, points_row(points, index));
}

/* Between two padded rows. */
INLINE float squared_distance(const float *a, const float *b, size_t stride)
{
    Vec sums[4] = {{0}};
    size_t i = 0;
    for (; i + 4 * VEC_LANES <= stride; i += 4 * VEC_LANES) {
        UNROLL
        for (size_t j = 0; j < 4; j++) {
            const Vec gap = vec_load(a + i + j * VEC_LANES) - vec_load(b + i + j * VEC_LANES);
            sums[j] += gap * gap;
        }
    }
    for (; i < stride; i += VEC_LANES) {
        const Vec gap = vec_load(a + i) - vec_load(b + i);
        sums[0] += gap * gap;
    }
    return vec_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/* out += scale * row, for padded rows. */
INLINE void row_add(float *out, float scale, const float *row, size_t stride)
{
    for (size_t i = 0; i < stride; i += VEC_LANES)
        vec_store(out + i, vec_load(out + i) + scale * vec_load(row + i));
}

void row_remove_mean(float *values, size_t count);
