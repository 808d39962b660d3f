#pragma once

#include "base/kernels/wide.h"

WIDE_INLINE void distances_to(const float *row, const float *const *others, size_t count,
                              size_t stride, float *squared)
{
    Wide sums[4] = {{0}};
    size_t col = 0;
    for (; col + WIDE_LANES <= stride; col += WIDE_LANES) {
        EACH (i, count) {
            const Wide gap = wide_load(row + col) - wide_load(others[i] + col);
            sums[i] += gap * gap;
        }
    }
    EACH (i, col < stride ? count : 0) {
        const Wide gap =
            wide_load_first(row + col, VEC_LANES) - wide_load_first(others[i] + col, VEC_LANES);
        sums[i] += gap * gap;
    }
    EACH (i, count)
        squared[i] = wide_sum(sums[i]);
}

WIDE_KERNEL void distances(const float *row, const float *const *others, size_t count,
                           size_t stride, float *squared)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        distances_to(row, others + i, 4, stride, squared + i);
    for (; i < count; i++)
        distances_to(row, others + i, 1, stride, squared + i);
}
