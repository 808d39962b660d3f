#include "manifold/reconstruct.h"

#include "manifold/graph/search.h"

#include <math.h>

enum { MAX_STRIP = 11 };

typedef struct Blend {
    const Points *points;
    Matrix out;
} Blend;

/* `width` vectors of the weighted sum, which stay in registers while the rows go by. */
INLINE void blend_strip(const Points *points, const Ranked *weighted, size_t count, float scale,
                        size_t first, size_t width, float *out)
{
    Vec sums[MAX_STRIP] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const float *row = matrix_row(points->matrix, ranked_index(weighted[i])) + first;
        const float weight = ranked_value(weighted[i]);
        UNROLL
        for (size_t v = 0; v < width; v++)
            sums[v] += weight * vec_load(row + v * VEC_LANES);
    }
    UNROLL
    for (size_t v = 0; v < width; v++)
        vec_store(out + first + v * VEC_LANES, scale * sums[v]);
}

KERNEL static void blend(void *context, size_t query, Ranked *neighbours, size_t count)
{
    const Blend *job = context;
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        /* The floor lets a point at no distance outweigh all others without dividing by zero. */
        const float weight = 1 / sqrtf(MAX(ranked_value(neighbours[i]), 1e-30F));
        neighbours[i] = ranked(weight, points_row(job->points, ranked_index(neighbours[i])));
        total += weight;
    }
    float *out = matrix_row(job->out, query);
    size_t first = 0;
    for (; first + MAX_STRIP * VEC_LANES <= job->out.stride; first += MAX_STRIP * VEC_LANES)
        blend_strip(job->points, neighbours, count, 1 / total, first, MAX_STRIP, out);
    for (; first < job->out.stride; first += VEC_LANES)
        blend_strip(job->points, neighbours, count, 1 / total, first, 1, out);
}

bool reconstruct(const Points *points, Matrix coordinates, Matrix queries, size_t count,
                 const Work *work, Matrix out, GError **error)
{
    g_auto(Matrix) used = matrix_copy(matrix_cols(coordinates, 0, queries.cols));
    const Points embedded = points_of(used);
    g_autoptr(KdTree) tree = kd_tree_new(&embedded, work, error);
    Blend job = {points, out};
    const Search search = {
        .queries = points_of(queries), .count = count, .found = blend, .context = &job};
    return tree && search_run(tree, &search, work, error);
}
