#include "points/embedding_stages.h"

#include "base/memory.h"
#include "points/isomap_steps.h"
#include "regression/statistics.h"

#include <math.h>

enum { CURVE_DIMS = 10, CURVE_SPARE_DIMS = 2, STRAIGHT_PAIRS = 3000 };

static const Choice *distances_choice(size_t index)
{
    static const Choice choices[] = {{"straight", "straight", NULL},
                                     {"geodesic", "geodesic", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_DISTANCES = {
    .name = "distances",
    .kind = &KIND_CHOICE,
    .initial = "straight",
    .label = "Distances",
    .help = "Those of the Shepard diagram: straight, or geodesic along the graph",
    .choice = distances_choice};

EmbeddingResult *embed_point_set(const Call *call, const PointSet *set, Settings settings,
                                 GError **error)
{
    const Embedder *embedder = embedder_of(settings);
    const EmbeddingOptions options = embedding_options(settings, set->points.rows);
    const size_t threads = pool_thread_count(call->work.pool);
    if (!embedding_result_check(embedder, set->points, &options, threads, error))
        return NULL;
    return embed_points(embedder, set->points, set->remainders, &options, &call->work, error);
}

static Settings with_dims(Settings settings, size_t dims)
{
    return settings_with_number(settings, &SETTING_PICTURE_DIMS, (long long)dims);
}

static EmbeddingResult *resume(const Call *call, size_t pause, GError **error)
{
    const size_t frame = (pause - 1) / ITERATIONS_A_FRAME * ITERATIONS_A_FRAME;
    Call before = *call;
    before.settings =
        settings_with_number(call->settings, &SETTING_PAUSE, (long long)MAX(frame, 1));
    const EmbeddingResult *paused = stage_get(&before, &STAGE_EMBEDDING_RESULT, error);
    return paused ? embed_further(paused, pause, &call->work, error) : NULL;
}

static EmbeddingResult *start(const Call *call, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    const EmbeddingOptions options = embedding_options(call->settings, set->points.rows);
    const size_t peak =
        embedding_result_bytes(embedder_of(call->settings), set->points, &options, 1);
    /* What is refused need not wait for its turn. */
    if (peak <= memory_available() && !stage_reserve(call, peak, error))
        return NULL;
    return embed_point_set(call, set, call->settings, error);
}

static void *embed(const Call *call, size_t *bytes, GError **error)
{
    const size_t pause = embedder_pause(embedder_of(call->settings), call->settings);
    EmbeddingResult *result = pause > 1 ? resume(call, pause, error) : start(call, error);
    if (result)
        *bytes = embedding_result_kept_bytes(result);
    return result;
}

const Stage STAGE_EMBEDDING_RESULT = {.phase = "embedding",
                                      .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS),
                                      .compute = embed,
                                      .free = (GDestroyNotify)embedding_result_free};

Matrix embedding_result_coordinates(const EmbeddingResult *result)
{
    return matrix_cols(result->embedding.coordinates, 0, result->options.dims);
}

/* A new matrix of the first components. They are measured from a point that is no outlier, so that
 * a float has the digits that tell the others apart. */
static Matrix near_coordinates(const EmbeddingResult *result, size_t dims)
{
    const Embedding *embedding = &result->embedding;
    if (!embedding->remainders.data)
        return matrix_copy(matrix_cols(embedding->coordinates, 0, dims));
    size_t origin = 0;
    while (origin < result->outliers->len &&
           g_array_index(result->outliers, uint32_t, origin) == origin)
        origin++;
    const Matrix coordinates = matrix_new(result->rows, dims);
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < dims; dim++)
            matrix_row(coordinates, row)[dim] =
                (float)(embedding_coordinate(embedding, row, dim) -
                        embedding_coordinate(embedding, origin, dim));
    }
    return coordinates;
}

static void outline_free(Matrix *outline)
{
    matrix_clear(outline);
    g_free(outline);
}

static void *draw_outline(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    Matrix shown = set->points;
    g_autoptr(EmbeddingResult) pca = NULL;
    if (shown.cols > OUTLINE_DIMS) {
        const Settings settings =
            settings_with(call->settings, &SETTING_EMBEDDER, EMBEDDER_PCA.choice.name);
        pca = embed_point_set(call, set, with_dims(settings, OUTLINE_DIMS), error);
        if (!pca)
            return NULL;
        shown = embedding_result_coordinates(pca);
    }
    const Matrix outline = matrix_copy(shown);
    *bytes = matrix_bytes(outline);
    return g_memdup2(&outline, sizeof outline);
}

const Stage STAGE_OUTLINE = {.phase = "points",
                             .reads = SETTING_LIST(POINT_SET_SETTINGS),
                             .compute = draw_outline,
                             .free = (GDestroyNotify)outline_free};

static Proportions proportions_of(const Toy *toy, Matrix points)
{
    g_auto(Matrix) centres = matrix_new(toy->groups, points.cols);
    g_autofree float *counts = g_new0(float, toy->groups), *variances = g_new0(float, toy->groups);
    for (size_t row = 0; row < points.rows; row++)
        counts[toy_group(toy, row, points.rows)]++;
    for (size_t row = 0; row < points.rows; row++) {
        const size_t group = toy_group(toy, row, points.rows);
        row_add(matrix_row(centres, group), 1 / counts[group], matrix_row(points, row),
                points.stride);
    }
    for (size_t row = 0; row < points.rows; row++) {
        const size_t group = toy_group(toy, row, points.rows);
        variances[group] +=
            squared_distance(matrix_row(centres, group), matrix_row(points, row), points.stride) /
            counts[group];
    }
    double narrowest = INFINITY, widest = 0, nearest = INFINITY, farthest = 0;
    for (size_t group = 0; group < toy->groups; group++) {
        narrowest = fmin(narrowest, variances[group]);
        widest = fmax(widest, variances[group]);
        for (size_t other = 0; other < group; other++) {
            const double squared = squared_distance(matrix_row(centres, group),
                                                    matrix_row(centres, other), points.stride);
            nearest = fmin(nearest, squared);
            farthest = fmax(farthest, squared);
        }
    }
    return (Proportions){.sizes = sqrt(widest / narrowest), .gaps = sqrt(farthest / nearest)};
}

static bool measure_fidelity(const Call *call, const PointSet *set, const EmbeddingResult *result,
                             size_t dims, Fidelity *fidelity, GError **error)
{
    g_auto(Matrix) coordinates = near_coordinates(result, dims);
    *fidelity = (Fidelity){.residual_variance = result->embedding.residual_variance[dims - 1]};
    if (set->toy) {
        const Points placed = points_of(coordinates);
        double r[EMBEDDING_DIMS] = {0};
        correlate_columns(&placed, set->along, r);
        fidelity->position_r = fabs(r[0]);
        correlate_columns(&placed, set->across, r);
        fidelity->width_r = fabs(r[1]);
    }
    if (set->toy && set->toy->groups) {
        fidelity->truly = proportions_of(set->toy, set->points);
        fidelity->shown = proportions_of(set->toy, coordinates);
    }
    /* The sample is the same for every method and seed, so that their figures can be compared. */
    return quality_of_neighbours(set->points, coordinates, QUALITY_NEIGHBOURS, 0, &call->work,
                                 &fidelity->quality, error);
}

static void *assess(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    const EmbeddingResult *result = set ? stage_get(call, &STAGE_EMBEDDING_RESULT, error) : NULL;
    Fidelity fidelity;
    if (!result || !measure_fidelity(call, set, result, result->options.dims, &fidelity, error))
        return NULL;
    *bytes = sizeof fidelity;
    return g_memdup2(&fidelity, sizeof fidelity);
}

const Stage STAGE_FIDELITY = {.phase = "quality",
                              .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS),
                              .compute = assess,
                              .free = g_free};

/* A little past the points' own dimensions, if the method allows that, so that the curve's end
 * shows. */
static size_t curve_length(const Call *call, const PointSet *set)
{
    const size_t asked = settings_count(call->settings, &SETTING_PICTURE_DIMS);
    size_t dims = MAX(MIN(set->points.cols + CURVE_SPARE_DIMS, CURVE_DIMS), asked);
    for (; dims > 1; dims--) {
        const EmbeddingOptions options =
            embedding_options(with_dims(call->settings, dims), set->points.rows);
        if (embedding_result_check(embedder_of(call->settings), set->points, &options,
                                   pool_thread_count(call->work.pool), NULL))
            break;
    }
    return dims;
}

static void *trace_curve(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    Curve curve = {.embedder = embedder_of(call->settings), .count = curve_length(call, set)};
    g_autoptr(EmbeddingResult) result = NULL;
    for (size_t dims = curve.count; dims > 0; dims--) {
        if (!result || !curve.embedder->is_nested) {
            g_clear_pointer(&result, embedding_result_free);
            result = embed_point_set(call, set, with_dims(call->settings, dims), error);
        }
        if (!result || !measure_fidelity(call, set, result, dims, &curve.by_dims[dims - 1], error))
            return NULL;
    }
    *bytes = sizeof curve;
    return g_memdup2(&curve, sizeof curve);
}

const Stage STAGE_CURVE = {.phase = "embedding",
                           .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS),
                           .compute = trace_curve,
                           .free = g_free};

static void distances_free(Distances *distances)
{
    shepard_clear(&distances->shepard);
    g_free(distances);
}

static void *compare_distances(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    const EmbeddingResult *result = set ? stage_get(call, &STAGE_EMBEDDING_RESULT, error) : NULL;
    if (!result)
        return NULL;
    g_auto(Matrix) coordinates = near_coordinates(result, result->options.dims);
    Distances distances = {.are_geodesic =
                               !settings_is_default(call->settings, &SETTING_DISTANCES)};
    if (distances.are_geodesic) {
        const GeodesicSample *sample = stage_get(call, &STAGE_GEODESIC_SAMPLE, error);
        if (!sample)
            return NULL;
        distances.shepard = shepard_of_pairs(sample->pairs, GEODESIC_PAIRS, coordinates);
    } else {
        distances.shepard = shepard_sample(set->points, coordinates, STRAIGHT_PAIRS, 0);
    }
    double variances[EMBEDDING_DIMS];
    shepard_residual_variances(&distances.shepard, coordinates, variances);
    distances.residual_variance = variances[coordinates.cols - 1];
    *bytes = distances.shepard.count * (sizeof(PairDistance) + sizeof(float));
    return g_memdup2(&distances, sizeof distances);
}

const Stage STAGE_DISTANCES = {.phase = "distances",
                               .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS, &SETTING_K,
                                                     &SETTING_LANDMARKS, &SETTING_DISTANCES),
                               .compute = compare_distances,
                               .free = (GDestroyNotify)distances_free};
