/* Finding and gathering the rows of certain directions. */
#pragma once

#include "base/matrix.h"
#include "hrtf/matching.h"

#include <string.h>

/* A new matrix of the rows that are listed. */
INLINE Matrix rows_at(Matrix matrix, const uint32_t *rows, size_t count)
{
    const Matrix chosen = matrix_new(count, matrix.cols);
    for (size_t i = 0; i < count; i++)
        memcpy(matrix_row(chosen, i), matrix_row(matrix, rows[i]), matrix.cols * sizeof(float));
    return chosen;
}

/* A new array: for each wanted direction, the known one that is nearest to its mirror image. */
INLINE uint32_t *directions_opposite(const Direction *known, size_t known_count,
                                     const Direction *wanted, size_t wanted_count)
{
    g_autofree Direction *images = g_memdup2(wanted, wanted_count * sizeof *wanted);
    for (size_t i = 0; i < wanted_count; i++)
        images[i].y *= -1;
    return directions_match(known, known_count, images, wanted_count, 180);
}
