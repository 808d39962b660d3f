/* The kernel of a nonnegative factorization: the multiplicative updates of Lee and Seung (2001) for
 * the Kullback-Leibler divergence. A step is three small products, each used up in
 * its registers. */
#pragma once

#include "base/kernels/wide.h"
#include "methods/sparse/kernels/kernels.h"

#define UPDATE_ROWS ((size_t)WIDE_REGISTERS / 4)
#define UPDATE_VECTORS ((size_t)3)

/* Multiplying would take unused entries down to denormal numbers, which are slow. */
#define LEAST_FACTOR_ENTRY 1e-12F

/* Entry (i, j) is data[i * row_step + j * col_step], so a transpose costs nothing. */
typedef struct Factor {
    const float *data;
    size_t row_step, col_step;
} Factor;

/* What a product of `left` and `right` does to `out`. */
typedef enum { UPDATE_DIVIDES, UPDATE_SCALES } UpdateKind;

typedef struct Update {
    Factor left;
    Matrix right, out;
    Matrix other; /* the dividends, or optionally a further scale */
} Update;

WIDE_INLINE void update_entry(UpdateKind kind, const Update *update, size_t at, Wide sum)
{
    float *out = update->out.data + at;
    if (kind == UPDATE_DIVIDES) {
        wide_store(out, wide_load(update->other.data + at) / wide_max(sum, wide_all(1e-30F)));
        return;
    }
    if (update->other.data)
        sum *= wide_load(update->other.data + at);
    wide_store(out, wide_max(wide_load(out) * sum, wide_all(LEAST_FACTOR_ENTRY)));
}

WIDE_INLINE void update_strip(UpdateKind kind, const Update *update, size_t col, size_t vectors)
{
    const Matrix out = update->out;
    for (size_t row = 0; row < out.rows; row += UPDATE_ROWS) {
        const float *lefts[UPDATE_ROWS];
        EACH (i, UPDATE_ROWS)
            lefts[i] = update->left.data + MIN(row + i, out.rows - 1) * update->left.row_step;
        Wide sums[UPDATE_ROWS][UPDATE_VECTORS] = {{{0}}};
        for (size_t k = 0; k < update->right.rows; k++) {
            Wide right[UPDATE_VECTORS];
            EACH (v, vectors)
                right[v] = wide_load(matrix_row(update->right, k) + col + v * WIDE_LANES);
            EACH (i, UPDATE_ROWS) {
                EACH (v, vectors)
                    sums[i][v] += lefts[i][k * update->left.col_step] * right[v];
            }
        }
        EACH (i, UPDATE_ROWS) {
            EACH (v, vectors) {
                if (row + i < out.rows)
                    update_entry(kind, update, (row + i) * out.stride + col + v * WIDE_LANES,
                                 sums[i][v]);
            }
        }
    }
}

WIDE_INLINE void update_matrix(UpdateKind kind, Update update)
{
    for (size_t col = 0, taken = 0; col < update.out.cols; col += taken * WIDE_LANES) {
        const size_t vectors = (update.out.cols - col + WIDE_LANES - 1) / WIDE_LANES;
        taken = vectors == 4 ? 2 : MIN(vectors, UPDATE_VECTORS);
        if (taken == UPDATE_VECTORS)
            update_strip(kind, &update, col, UPDATE_VECTORS);
        else if (taken == 2)
            update_strip(kind, &update, col, 2);
        else
            update_strip(kind, &update, col, 1);
    }
}

WIDE_INLINE void normalize_columns(Matrix matrix)
{
    for (size_t col = 0; col < matrix.cols; col += WIDE_LANES) {
        Wide sums = {0};
        for (size_t row = 0; row < matrix.rows; row++)
            sums += wide_load(matrix_row(matrix, row) + col);
        const Wide scales = 1 / sums;
        for (size_t row = 0; row < matrix.rows; row++)
            wide_store(matrix_row(matrix, row) + col,
                       scales * wide_load(matrix_row(matrix, row) + col));
    }
}

/* Both updates start from the same model, as in one step of expectation and maximization. */
WIDE_KERNEL void update_factors(const Factoring *job)
{
    const Matrix bases = job->bases, weights = job->weights, ratios = job->ratios;
    const bool learns_bases = !job->weight_scales.data;
    for (size_t sample = 0; learns_bases && sample < weights.cols; sample++) {
        for (size_t basis = 0; basis < weights.rows; basis++)
            matrix_row(job->by_sample, sample)[basis] = matrix_row(weights, basis)[sample];
    }
    update_matrix(UPDATE_DIVIDES, (Update){.left = {bases.data, bases.stride, 1},
                                           .right = weights,
                                           .out = ratios,
                                           .other = job->data});
    update_matrix(UPDATE_SCALES, (Update){.left = {bases.data, 1, bases.stride},
                                          .right = ratios,
                                          .out = weights,
                                          .other = job->weight_scales});
    if (!learns_bases)
        return;
    update_matrix(
        UPDATE_SCALES,
        (Update){.left = {ratios.data, ratios.stride, 1}, .right = job->by_sample, .out = bases});
    normalize_columns(bases);
}
