/* The kernel of products in double precision, after Goto and van de Geijn (2008). Both factors are
 * packed, since their columns lie far apart. */
#pragma once

#include "base/kernels/wide.h"

#include <glib.h>

#define FINE_LANES ((size_t)WIDE_BYTES / sizeof(double))
#define FINE_VECTORS ((size_t)3)
#define FINE_ROWS (FINE_VECTORS * FINE_LANES)
#define FINE_COLS ((size_t)WIDE_REGISTERS / 4)
#define FINE_DEPTH ((size_t)128)

typedef double Fine __attribute__((vector_size(WIDE_BYTES), aligned(8), may_alias));

/* Those of a column's rows from `first` on that are below `end`, and then zeros. */
WIDE_INLINE Fine double_load(const double *column, size_t first, size_t end)
{
    if (first >= end)
        return (Fine){0};
    return (Fine)wide_load_first((const void *)(column + first), 2 * MIN(end - first, FINE_LANES));
}

/* `packed` is [group of FINE_COLS][depth][FINE_COLS]. */
WIDE_INLINE void pack_right(const DoubleProduct *job, size_t first, size_t depth, double *packed)
{
    for (size_t k = 0; k < depth; k++) {
        const double *column = job->right + (first + k) * job->factor_stride;
        for (size_t col = 0; col < job->cols; col += FINE_COLS) {
            EACH (j, FINE_COLS)
                packed[col * depth + k * FINE_COLS + j] = column[MIN(col + j, job->cols - 1)];
        }
    }
}

WIDE_INLINE void subtract_block(const DoubleProduct *job, const Fine *left, const double *right,
                                size_t depth, size_t row, size_t col)
{
    Fine sums[FINE_COLS][FINE_VECTORS] = {{{0}}};
    for (size_t k = 0; k < depth; k++, left += FINE_VECTORS, right += FINE_COLS) {
        EACH (j, FINE_COLS) {
            EACH (v, FINE_VECTORS)
                sums[j][v] += right[j] * left[v];
        }
    }
    EACH (j, FINE_COLS) {
        EACH (v, FINE_VECTORS) {
            const size_t first = row + v * FINE_LANES;
            if (col + j >= job->cols || first >= job->rows)
                continue;
            double *out = job->out + (col + j) * job->out_stride;
            wide_store_first((void *)(out + first), 2 * (job->rows - first),
                             (Wide)(double_load(out, first, job->rows) - sums[j][v]));
        }
    }
}

WIDE_KERNEL void subtract_product(const DoubleProduct *given)
{
    const DoubleProduct job = *given;
    _Alignas(CACHE_LINE_BYTES) Fine left[FINE_DEPTH * FINE_VECTORS];
    g_autofree double *right = g_new(double, round_up(job.cols, FINE_COLS) * FINE_DEPTH);
    for (size_t first = 0; first < job.inner; first += FINE_DEPTH) {
        const size_t depth = MIN(FINE_DEPTH, job.inner - first);
        pack_right(&job, first, depth, right);
        for (size_t row = 0; row < job.rows; row += FINE_ROWS) {
            for (size_t k = 0; k < depth; k++) {
                const double *column = job.left + (first + k) * job.factor_stride;
                EACH (v, FINE_VECTORS) {
                    left[k * FINE_VECTORS + v] =
                        double_load(column, row + v * FINE_LANES, job.rows);
                    __builtin_prefetch(column + row + FINE_ROWS + v * FINE_LANES, 0, 2);
                }
            }
            for (size_t col = 0; col < job.cols; col += FINE_COLS)
                subtract_block(&job, left, right + col * depth, depth, row, col);
        }
    }
}
