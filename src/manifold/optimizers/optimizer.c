#include "manifold/optimizers/optimizer.h"

#include "base/memory.h"

#include <string.h>

Layout *layout_new(const Optimizer *optimizer, void *plan, const uint32_t *rows, Matrix start,
                   size_t iterations, size_t memory_bytes)
{
    Layout *layout = g_new(Layout, 1);
    const size_t width = round_up(start.cols, 2);
    *layout = (Layout){.count = start.rows,
                       .dims = start.cols,
                       .iterations = iterations,
                       .optimizer = optimizer,
                       .plan = plan,
                       .rows = rows,
                       .width = width,
                       .positions = array_new0(float, (start.rows * width)),
                       .memory = g_malloc0(memory_bytes),
                       .memory_bytes = memory_bytes};
    for (size_t i = 0; i < start.rows; i++)
        memcpy(layout->positions + i * width, matrix_row(start, rows[i]),
               start.cols * sizeof(float));
    return layout;
}

Layout *layout_copy(const Layout *layout)
{
    Layout *copy = g_memdup2(layout, sizeof *layout);
    copy->plan = g_atomic_rc_box_acquire(layout->plan);
    copy->pairs = g_bytes_ref(layout->pairs);
    copy->positions = g_memdup2(layout->positions, layout->count * layout->width * sizeof(float));
    copy->memory = g_memdup2(layout->memory, layout->memory_bytes);
    return copy;
}

void layout_free(Layout *layout)
{
    g_atomic_rc_box_release_full(layout->plan, layout->optimizer->clear_plan);
    g_bytes_unref(layout->pairs);
    g_free(layout->positions);
    g_free(layout->memory);
    g_free(layout);
}

bool layout_is_finished(const Layout *layout)
{
    return layout->iteration == layout->iterations;
}

bool layout_advance(Layout *layout, size_t iterations, const Work *work, GError **error)
{
    const Optimizer *optimizer = layout->optimizer;
    const size_t end = layout->iteration + MIN(iterations, layout->iterations - layout->iteration);
    const Work steady = {.pool = work->pool};
    work_begin(work, optimizer->phase);
    while (layout->iteration < end && !work_is_cancelled(work)) {
        optimizer->step(layout, &steady);
        layout->iteration++;
        const double fraction = (double)layout->iteration / (double)layout->iterations;
        work_report(work, &(Progress){.fraction = fraction});
    }
    return work_continues(work, error);
}

void layout_centre(Matrix positions)
{
    for (size_t dim = 0; dim < positions.cols; dim++) {
        double sum = 0;
        for (size_t i = 0; i < positions.rows; i++)
            sum += matrix_row(positions, i)[dim];
        const float mean = (float)(sum / (double)positions.rows);
        for (size_t i = 0; i < positions.rows; i++)
            matrix_row(positions, i)[dim] -= mean;
    }
}

Matrix layout_in_true_order(const Layout *layout, Matrix values)
{
    const Matrix ordered = matrix_new(values.rows, values.cols);
    for (size_t i = 0; i < values.rows; i++)
        memcpy(matrix_row(ordered, layout->rows[i]), matrix_row(values, i),
               values.cols * sizeof(float));
    return ordered;
}

void layout_embedding(const Layout *layout, Embedding *embedding)
{
    embedding->coordinates = layout_in_true_order(layout, layout_view(layout));
    layout_centre(embedding->coordinates);
    embedding_assess(embedding, g_bytes_get_data(layout->pairs, NULL));
}

bool layout_finish(Layout *layout, DistanceKind metric, const Points *points, Layout **paused,
                   const Work *work, Embedding *embedding, GError **error)
{
    g_autoptr(Layout) owned = layout;
    owned->pairs = g_bytes_new_take(embedding_sample_pairs(metric, points),
                                    EMBEDDING_SAMPLE_PAIRS * sizeof(PairDistance));
    if (!paused && !layout_advance(owned, SIZE_MAX, work, error))
        return false;
    layout_embedding(owned, embedding);
    if (paused)
        *paused = g_steal_pointer(&owned);
    return true;
}
