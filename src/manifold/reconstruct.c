/* Inverse-distance weighting (Shepard 1968) of the nearest points in the embedding. */
#include "manifold/reconstruct.h"

#include "manifold/graph/search.h"
#include "manifold/kernels/kernels.h"

#include <math.h>

typedef struct Blend {
    const Points *points;
    const GraphKernels *kernels;
    Matrix out;
} Blend;

KERNEL static void blend(void *context, size_t query, Ranked *neighbours, size_t count)
{
    const Blend *job = context;
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < count; i++) {
        /* The floor lets a point at no distance outweigh all others without dividing by zero. */
        const float weight = 1 / sqrtf(ranked_value(neighbours[i]) + 1e-30F);
        neighbours[i] = ranked(weight, ranked_index(neighbours[i]));
        total += weight;
    }
    for (size_t i = 0; i < count; i++)
        neighbours[i] = ranked_as(neighbours[i],
                                  (uint32_t)points_row(job->points, ranked_index(neighbours[i])));
    float *out = matrix_row(job->out, query);
    job->kernels->blend(job->points->matrix, neighbours, count, out);
    for (size_t col = 0; col < job->out.stride; col += VEC_LANES)
        vec_store(out + col, vec_load(out + col) * (1 / total));
}

bool reconstruct(const Points *points, Matrix coordinates, Matrix queries, size_t count,
                 const Work *work, Matrix out, GError **error)
{
    g_auto(Matrix) used = matrix_copy(matrix_cols(coordinates, 0, queries.cols));
    const Points embedded = points_of(used);
    g_autoptr(KdTree) tree = kd_tree_new(&embedded, work, error);
    Blend job = {.points = points, .kernels = graph_kernels(), .out = out};
    const Search search = {
        .queries = points_of(queries), .count = count, .found = blend, .context = &job};
    return tree && search_run(tree, &search, work, error);
}
