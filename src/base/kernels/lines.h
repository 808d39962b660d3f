/* Matrices for the kernels that read and write whole vectors of any width. */
#pragma once

#include "base/matrix.h"

/* Like matrix_new, with each row padded to whole cache lines. */
INLINE Matrix matrix_new_in_lines(size_t rows, size_t cols)
{
    return matrix_cols(matrix_new(rows, round_up(cols, CACHE_LINE_BYTES / sizeof(float))), 0, cols);
}
