/* An embedding on its way: points that an optimizer moves, one iteration at a time. Where they end
 * depends neither on the threads nor on how the iterations are shared between calls and copies. */
#pragma once

#include "base/work.h"
#include "manifold/embedding.h"

typedef struct Layout Layout;

/* What a method gives a layout. Its plan is a GLib atomic box that never changes. */
typedef struct Optimizer {
    const char *phase;
    GDestroyNotify clear_plan;

    /* Makes iteration number layout->iteration. This work is never cancelled. */
    void (*step)(Layout *layout, const Work *work);
} Optimizer;

struct Layout {
    size_t count, dims;
    size_t iteration, iterations; /* done so far, and in all */

    const Optimizer *optimizer;
    void *plan;           /* shared by copies */
    const uint32_t *rows; /* the optimizer numbers the points its own way: each one's true row */
    size_t width;         /* `dims` rounded up to a pair; a spare coordinate stays zero */
    float *positions;     /* [point][width] */
    void *memory;         /* whatever else the optimizer carries between iterations */
    size_t memory_bytes;
    GBytes *pairs; /* of PairDistance, by which it is assessed; shared by copies */
};

/* Starts at the rows of `start`, with zeroed memory. Takes the plan, which owns `rows`. */
Layout *layout_new(const Optimizer *optimizer, void *plan, const uint32_t *rows, Matrix start,
                   size_t iterations, size_t memory_bytes);

/* Takes a few dozen bytes a point. Copies may advance on different threads at once. */
Layout *layout_copy(const Layout *layout);

void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

bool layout_is_finished(const Layout *layout);

/* Makes up to `iterations` more; SIZE_MAX finishes. Fails only if cancelled, and then stops after a
 * whole iteration, from which it can go on. */
bool layout_advance(Layout *layout, size_t iterations, const Work *work, GError **error);

/* Sets the coordinates, centred, and the residual variance, from where the points are now. */
void layout_embedding(const Layout *layout, Embedding *embedding);

/* The end of an embedder's work. Takes the layout, and sets the embedding of `points` from where it
 * ends; or, if `paused` is not NULL, from where it is, and hands it over there. */
bool layout_finish(Layout *layout, DistanceKind metric, const Points *points, Layout **paused,
                   const Work *work, Embedding *embedding, GError **error);

/* A new matrix of some values for each point, from the optimizer's order to the true one. */
Matrix layout_in_true_order(const Layout *layout, Matrix values);

/* Moves the mean of some rows to the origin. */
void layout_centre(Matrix positions);

/* A view of the positions. Its rows are not padded to whole vectors. */
INLINE Matrix layout_view(const Layout *layout)
{
    return (Matrix){layout->positions, layout->count, layout->dims, layout->width};
}
