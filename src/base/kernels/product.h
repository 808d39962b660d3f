/* A product of matrices, as its kernel sees it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Entry (i, j) is data[i * row_step + j * col_step], so a transpose costs nothing. */
typedef struct Factor {
    const float *data;
    size_t row_step, col_step;
} Factor;

/* out = scale * left * right + keep * out. If keep is 0, `out` is not read. */
typedef struct Multiplication {
    Factor left, right;
    size_t rows, inner, cols;
    float scale, keep;
    float *out;
    size_t out_stride;
    bool is_lower; /* leaves what is above the diagonal alone */
} Multiplication;
