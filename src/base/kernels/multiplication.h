/* The kernel of matrix products, after Goto and van de Geijn (2008): a panel of the right factor is
 * packed into the first cache, and a block of sums stays in registers while it goes by. The left
 * factor is read where it lies, which pays at the sizes here, where one side is always thin. */
#pragma once

#include "base/kernels/wide.h"

#include <glib.h>

#define BLOCK_ROWS ((size_t)WIDE_REGISTERS / 4)
#define PANEL_VECTORS ((size_t)3)
#define PANEL_DEPTH ((size_t)128)
#define BAND_ROWS ((size_t)512)

typedef struct PackedPanel {
    Wide entries[PANEL_DEPTH * PANEL_VECTORS];
    size_t first, depth; /* rows of the right factor */
    size_t col, width;
} PackedPanel;

WIDE_INLINE void pack_panel(Factor right, PackedPanel *panel, size_t vectors)
{
    const float *corner = right.data + panel->first * right.row_step + panel->col * right.col_step;
    for (size_t k = 0; k < panel->depth; k++) {
        const float *row = corner + k * right.row_step;
        Wide *packed = panel->entries + k * vectors;
        if (right.col_step == 1) {
            EACH (v, vectors)
                packed[v] = wide_load_first(row + v * WIDE_LANES, panel->width - v * WIDE_LANES);
            continue;
        }
        packed[vectors - 1] = (Wide){0};
        for (size_t col = 0; col < panel->width; col++)
            ((float *)packed)[col] = row[col * right.col_step];
    }
}

WIDE_INLINE void store_sums(const Multiplication *job, const PackedPanel *panel, size_t row,
                            const Wide *sums, size_t vectors)
{
    const size_t end = job->is_lower ? MIN(row + 1, job->cols) : job->cols;
    const float keep = panel->first > 0 ? 1 : job->keep;
    EACH (v, vectors) {
        const size_t col = panel->col + v * WIDE_LANES;
        if (col >= end)
            continue;
        float *out = job->out + row * job->out_stride + col;
        Wide value = job->scale * sums[v];
        if (keep != 0)
            value += keep * wide_load_first(out, end - col);
        wide_store_first(out, end - col, value);
    }
}

WIDE_INLINE void multiply_block(const Multiplication *job, const PackedPanel *panel,
                                size_t first_row, size_t vectors)
{
    const float *rows[BLOCK_ROWS];
    EACH (i, BLOCK_ROWS)
        rows[i] = job->left.data + MIN(first_row + i, job->rows - 1) * job->left.row_step;
    Wide sums[BLOCK_ROWS][PANEL_VECTORS] = {{{0}}};
    const Wide *packed = panel->entries, *end = packed + panel->depth * vectors;
    for (size_t at = panel->first * job->left.col_step; packed < end;
         packed += vectors, at += job->left.col_step) {
        EACH (i, BLOCK_ROWS) {
            EACH (v, vectors)
                sums[i][v] += rows[i][at] * packed[v];
        }
    }
    EACH (i, BLOCK_ROWS) {
        if (first_row + i < job->rows)
            store_sums(job, panel, first_row + i, sums[i], vectors);
    }
}

WIDE_INLINE void multiply_panel(const Multiplication *job, PackedPanel *panel, size_t band,
                                size_t vectors)
{
    const size_t end = MIN(band + BAND_ROWS, job->rows);
    const size_t first = job->is_lower ? MAX(band, panel->col) : band;
    if (first < end)
        pack_panel(job->right, panel, vectors);
    for (size_t row = first; row < end; row += BLOCK_ROWS)
        multiply_block(job, panel, row, vectors);
}

WIDE_KERNEL void multiply(const Multiplication *given)
{
    const Multiplication job = *given;
    _Alignas(CACHE_LINE_BYTES) PackedPanel panel;
    for (size_t band = 0; band < job.rows; band += BAND_ROWS) {
        for (panel.first = 0; panel.first < MAX(job.inner, 1); panel.first += PANEL_DEPTH) {
            panel.depth = MIN(PANEL_DEPTH, job.inner - panel.first);
            for (panel.col = 0; panel.col < job.cols; panel.col += panel.width) {
                const size_t vectors = (job.cols - panel.col + WIDE_LANES - 1) / WIDE_LANES;
                /* Four go as two and two, since one alone is slow. */
                const size_t taken = vectors == 4 ? 2 : MIN(vectors, PANEL_VECTORS);
                panel.width = MIN(taken * WIDE_LANES, job.cols - panel.col);
                if (taken == PANEL_VECTORS)
                    multiply_panel(&job, &panel, band, PANEL_VECTORS);
                else if (taken == 2)
                    multiply_panel(&job, &panel, band, 2);
                else
                    multiply_panel(&job, &panel, band, 1);
            }
        }
    }
}
