/* Rounding moves a point by at most half the root of the number of columns, so a reach that is
 * longer by the whole root loses no neighbour. */
#include "manifold/graph/coarse_sketch.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A reach must be this many times the rounding. */
enum { LEAST_REACH = 16 };

KERNEL static float squared_norm(const float *values, size_t count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

KERNEL static void round_point(const CoarseSketch *coarse, const float *point, size_t cols,
                               int16_t *values, int32_t *norms)
{
    memset(values, 0, coarse->dims * sizeof *values);
    for (size_t col = 0; col < cols; col++)
        values[col] = (int16_t)(int32_t)(point[col] * coarse->scale + copysignf(0.5F, point[col]));
    for (size_t stage = 0; stage < COARSE_STAGES; stage++) {
        int32_t sum = 0;
        for (size_t col = 0; col < (stage == 0 ? COARSE_LEAD : coarse->dims); col++)
            sum += values[col] * values[col];
        norms[stage] = sum;
    }
}

CoarseSketch coarse_sketch_new(Matrix sketch, const uint32_t *order)
{
    float farthest = G_MINFLOAT;
    for (size_t row = 0; row < sketch.rows; row++)
        farthest = fmaxf(farthest, squared_norm(matrix_row(sketch, row), sketch.cols));
    CoarseSketch coarse = {.dims = MAX(round_up(sketch.cols, 2), COARSE_LEAD),
                           .scale = 0.999F * COARSE_RADIUS / sqrtf(farthest),
                           .shares = {1, 1}};
    const size_t places = round_up(sketch.rows, SCAN_POINTS);
    coarse.leaves = memory_allocate(places / SCAN_POINTS, coarse_leaf_bytes(&coarse), false);
    g_autofree int16_t *values = g_new(int16_t, coarse.dims);
    for (size_t place = 0; place < places; place++) {
        CoarseLeaf *leaf = coarse_leaf(&coarse, place / SCAN_POINTS);
        int32_t norms[COARSE_STAGES];
        round_point(&coarse, matrix_row(sketch, order[MIN(place, sketch.rows - 1)]), sketch.cols,
                    values, norms);
        for (size_t stage = 0; stage < COARSE_STAGES; stage++)
            leaf->norms[stage][place % SCAN_POINTS] = norms[stage];
        for (size_t pair = 0; pair < coarse.dims / 2; pair++)
            memcpy(leaf->pairs[pair][place % SCAN_POINTS], values + 2 * pair, 2 * sizeof *values);
    }
    return coarse;
}

CoarseQuery coarse_query(const CoarseSketch *coarse, const float *sketch, size_t cols,
                         int16_t *values)
{
    CoarseQuery query = {.fits =
                             sqrtf(squared_norm(sketch, cols)) * coarse->scale <= COARSE_RADIUS};
    if (!query.fits)
        return query;
    round_point(coarse, sketch, cols, values, query.norms);
    for (size_t col = 0; col < coarse->dims; col++)
        values[col] = (int16_t)(-2 * values[col]);
    return query;
}

bool coarse_limit(const CoarseSketch *coarse, const CoarseQuery *query, float reach,
                  CoarseScan *scan, size_t member)
{
    const float rounding = sqrtf((float)coarse->dims), scaled = reach * coarse->scale;
    if (!query->fits || scaled < LEAST_REACH * rounding)
        return false;
    for (size_t stage = 0; stage < COARSE_STAGES; stage++) {
        const float own = scaled * sqrtf(coarse->shares[stage]);
        const float widened = MIN(own + rounding + 1, 2.5F * COARSE_RADIUS);
        scan->limits[stage][member] = (int32_t)(widened * widened) - query->norms[stage];
    }
    return true;
}
