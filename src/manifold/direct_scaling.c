#include "manifold/direct_scaling.h"

#include "base/memory.h"
#include "manifold/optimizers/lanes.h"
#include "manifold/scaling.h"

#include <float.h>
#include <math.h>

/* Distances from the fitted points to some targets. */
typedef struct Direct {
    DistanceKind metric;
    float gamma;
    const Points *fitted;

    /* Computed distances come from inner products, so the targets are centred on the fitted points
     * to keep their digits. */
    Matrix centre, targets;
    float *squared_norms;

    /* Precomputed ones are read from the new points' rows, and then the anchors'. */
    const PlacingJob *placing;
} Direct;

static void direct_clear(Direct *direct)
{
    matrix_clear(&direct->centre);
    matrix_clear(&direct->targets);
    g_free(direct->squared_norms);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Direct, direct_clear)

static const float *target_row(const Direct *direct, size_t target)
{
    if (!direct->placing)
        return points_at(direct->fitted, target);
    const Points *fresh = &direct->placing->fresh.given.rounded;
    if (target < fresh->count)
        return points_at(fresh, target);
    return points_at(direct->fitted,
                     scaling_anchor(direct->placing->fitted, target - fresh->count));
}

/* Returns the squared norm. */
static float set_centred(const Direct *direct, const float *point, float *out)
{
    const size_t stride = direct->centre.stride;
    memcpy(out, point, stride * sizeof(float));
    row_add(out, -1, direct->centre.data, stride);
    return squared_distance(point, direct->centre.data, stride);
}

static bool centre_targets(Direct *direct, size_t count, GError **error)
{
    const Points *fitted = direct->fitted;
    if (direct->metric == DISTANCE_PRECOMPUTED)
        return true;
    if (!memory_require(count * fitted->matrix.stride * sizeof(float), "a copy of the points",
                        "try fewer points or columns", error))
        return false;
    const Matrix centre = matrix_new(1, fitted->matrix.cols);
    for (size_t i = 0; i < fitted->count; i++)
        row_add(centre.data, 1 / (float)fitted->count, points_at(fitted, i), centre.stride);
    direct->centre = centre;
    direct->targets = matrix_new_unset(count, fitted->matrix.cols);
    direct->squared_norms = array_new(float, count);
    for (size_t i = 0; i < count; i++)
        direct->squared_norms[i] =
            set_centred(direct, target_row(direct, i), matrix_row(direct->targets, i));
    return true;
}

KERNEL static void compute_squares(const Direct *direct, const uint32_t *origins, Matrix squared)
{
    g_auto(Matrix) centred = matrix_new_unset(SOURCE_LANES, direct->targets.cols);
    float norms[SOURCE_LANES];
    for (size_t lane = 0; lane < SOURCE_LANES; lane++)
        norms[lane] = set_centred(direct, points_at(direct->fitted, origins[lane]),
                                  matrix_row(centred, lane));
    matrix_multiply(PRODUCT_A_BT, -2, matrix_rows(direct->targets, 0, squared.rows), centred, 0,
                    squared);
    const bool is_angular = distance_is_angular(direct->metric);
    for (size_t target = 0; target < squared.rows; target++) {
        for (size_t lane = 0; lane < SOURCE_LANES; lane += VEC_LANES) {
            float *out = matrix_row(squared, target) + lane;
            const Vec sum = vec_load(norms + lane) + direct->squared_norms[target];
            const Vec rough = sum + vec_load(out);
            /* Less is only rounding, which a narrow kernel would magnify. */
            const Vec euclidean = lanes_where(rough > 8 * FLT_EPSILON * sum, rough);
            vec_store(out, euclidean);
            if (is_angular)
                vec_store(out, euclidean * euclidean / 4);
        }
    }
}

static void read_squares(const Direct *direct, const uint32_t *origins, Matrix squared)
{
    for (size_t target = 0; target < squared.rows; target++) {
        const float *row = target_row(direct, target);
        for (size_t lane = 0; lane < SOURCE_LANES; lane++) {
            const float distance = row[points_row(direct->fitted, origins[lane])];
            matrix_row(squared, target)[lane] = distance * distance;
        }
    }
}

/* 1 - exp(-x), by its series where the difference would lose digits. */
INLINE Vec lanes_decayed(Vec x)
{
    const Vec bounded = vec_min(x, vec_all(60));
    const Vec series =
        bounded * (1 - bounded * (1 / 2.0F - bounded * (1 / 6.0F - bounded * (1 / 24.0F))));
    const Vec whole = 1 - lanes_exp2(bounded * (float)(-1 / G_LN2));
    return lanes_where(x < 0.2F, series) + lanes_where(x >= 0.2F, whole);
}

KERNEL static void take_roots(float gamma, float *values, size_t count)
{
    for (size_t i = 0; i < count && gamma > 0; i += VEC_LANES)
        vec_store(values + i, 2 * lanes_decayed(gamma * vec_load(values + i)));
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = sqrtf(values[i]);
}

static void measure(const void *context, const uint32_t *origins, size_t origin_count,
                    size_t wanted, G_GNUC_UNUSED const Work *work, void *distances)
{
    const Direct *direct = context;
    uint32_t padded[SOURCE_LANES];
    for (size_t lane = 0; lane < SOURCE_LANES; lane++)
        padded[lane] = origins[MIN(lane, origin_count - 1)];
    const Matrix squared = {distances, wanted, SOURCE_LANES, SOURCE_LANES};
    if (direct->metric == DISTANCE_PRECOMPUTED)
        read_squares(direct, padded, squared);
    else
        compute_squares(direct, padded, squared);
    take_roots(direct->gamma, distances, wanted * SOURCE_LANES);
}

static Direct direct_of(const EmbeddingInput *input, double gamma)
{
    return (Direct){
        .metric = input->metric, .gamma = (float)MIN(gamma, FLT_MAX), .fitted = &input->points};
}

static size_t landmarks_for(size_t count)
{
    return count <= DIRECT_SCALING_EXACT_UP_TO ? SCALING_ALL_LANDMARKS : DIRECT_SCALING_LANDMARKS;
}

bool direct_scaling_fit(const EmbeddingInput *input, double gamma, size_t dims, uint64_t seed,
                        const Work *work, Embedding *embedding, GError **error)
{
    g_auto(Direct) direct = direct_of(input, gamma);
    const DistanceSource source = {
        .phase = "distances", .count = input->points.count, .measure = measure, .context = &direct};
    if (!centre_targets(&direct, source.count, error) ||
        !scaling_fit(&source, landmarks_for(source.count), dims, seed, work, embedding, error))
        return false;
    embedding_assess_directly(embedding, input->metric, &input->points);
    return true;
}

bool direct_scaling_place(const PlacingJob *job, double gamma, const Work *work, Embedding *placed,
                          GError **error)
{
    g_auto(Direct) direct = direct_of(job->input, gamma);
    direct.placing = job;
    const DistanceSource source = {.count = job->fresh.given.rounded.count +
                                            scaling_anchor_count(job->fitted),
                                   .measure = measure,
                                   .context = &direct};
    return centre_targets(&direct, source.count, error) &&
           scaling_place(job->fitted, &source, work, placed, error);
}

size_t direct_scaling_bytes(G_GNUC_UNUSED const EmbeddingOptions *options, size_t count,
                            size_t threads)
{
    return scaling_bytes(count, landmarks_for(count), threads);
}
