/* The kernel that sums weighted rows of a matrix. */
#pragma once

#include "base/kernels/wide.h"
#include "manifold/kernels/kernels.h"

/* A row of 172 bins is one such strip with AVX-512, and two with AVX2. */
#define BLEND_VECTORS ((size_t)11)

/* `width` vectors of the sum, which stay in registers while the rows go by. */
WIDE_INLINE void blend_strip(Matrix matrix, const Ranked *weighted, size_t count, size_t first,
                             size_t width, float *out)
{
    const size_t room = width > 1 ? WIDE_LANES : matrix.stride - first;
    Wide sums[BLEND_VECTORS] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const float *row = matrix_row(matrix, ranked_index(weighted[i])) + first;
        const float weight = ranked_value(weighted[i]);
        EACH (v, width)
            sums[v] += weight * wide_load_first(row + v * WIDE_LANES, room);
    }
    EACH (v, width)
        wide_store_first(out + first + v * WIDE_LANES, room, sums[v]);
}

WIDE_KERNEL void blend(Matrix matrix, const Ranked *weighted, size_t count, float *out)
{
    size_t first = 0;
    for (; first + BLEND_VECTORS * WIDE_LANES <= matrix.stride; first += BLEND_VECTORS * WIDE_LANES)
        blend_strip(matrix, weighted, count, first, BLEND_VECTORS, out);
    for (; first + 4 * WIDE_LANES <= matrix.stride; first += 4 * WIDE_LANES)
        blend_strip(matrix, weighted, count, first, 4, out);
    for (; first < matrix.stride; first += WIDE_LANES)
        blend_strip(matrix, weighted, count, first, 1, out);
}
