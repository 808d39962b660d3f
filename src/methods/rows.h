/* Gathering the rows of measured directions. */
#pragma once

#include "base/matrix.h"

#include <string.h>

/* A new matrix of the rows that are listed. */
INLINE Matrix rows_at(Matrix matrix, const uint32_t *rows, size_t count)
{
    const Matrix chosen = matrix_new(count, matrix.cols);
    for (size_t i = 0; i < count; i++)
        memcpy(matrix_row(chosen, i), matrix_row(matrix, rows[i]), matrix.cols * sizeof(float));
    return chosen;
}
