#include "points/fidelity.h"

#include "manifold/dimension.h"
#include "points/isomap_steps.h"
#include "points/shading.h"
#include "regression/statistics.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    CURVE_DIMS = 10,
    CURVE_SPARE_DIMS = 2,
    DIRECT_PAIRS = 3000,
    STRETCH_SWEEPS = 30,
    DIMENSION_SAMPLES = 2000
};

/* Rows by rows by columns that a search for every point's neighbours does in a moment. */
#define QUICK_SEARCH 2e10

static const Choice *distances_choice(size_t index)
{
    static const Choice choices[] = {{"straight", "direct", NULL}, {"geodesic", "geodesic", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_DISTANCES = {
    .name = "distances",
    .kind = &KIND_CHOICE,
    .initial = "straight",
    .label = "Distances",
    .help =
        "Those of the Shepard diagram: straight from point to point, or geodesic along the graph",
    .choice = distances_choice};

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

/* The points and their embedding. */
typedef struct Embedded {
    const PointSet *set;
    Compared compared; /* which owns its coordinates */
} Embedded;

static void embedded_clear(Embedded *embedded)
{
    matrix_clear(&embedded->compared.coordinates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Embedded, embedded_clear)

static Embedded embedded_of(const PointSet *set, const EmbeddingResult *result, size_t dims)
{
    return (Embedded){set, {set->measured, set->metric, near_coordinates(result, dims)}};
}

static bool get_embedded(const Call *call, Embedded *embedded, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    const EmbeddingResult *result = set ? stage_get(call, &STAGE_EMBEDDING_RESULT, error) : NULL;
    if (result)
        *embedded = embedded_of(set, result, result->options.dims);
    return result != NULL;
}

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

static void compare_with_truth(const PointSet *set, Matrix coordinates, Fidelity *fidelity)
{
    const Points placed = points_of(coordinates);
    double r[EMBEDDING_DIMS] = {0};
    correlate_columns(&placed, set->along, r);
    fidelity->position_r = fabs(r[0]);
    correlate_columns(&placed, set->across, r);
    fidelity->width_r = fabs(r[1]);
    if (set->toy->groups) {
        fidelity->truly = proportions_of(set->toy, set->points);
        fidelity->shown = proportions_of(set->toy, coordinates);
    }
}

/* The sample is the same for every method and seed, so that their figures can be compared. */
static bool measure(const Call *call, const Embedded *embedded, Quality *quality, GError **error)
{
    return quality_measure(&embedded->compared, QUALITY_NEIGHBOURS, 0, &call->work, quality, error);
}

static void *assess(const Call *call, size_t *bytes, GError **error)
{
    g_auto(Embedded) embedded = {0};
    Fidelity fidelity = {0};
    if (!get_embedded(call, &embedded, error) ||
        !measure(call, &embedded, &fidelity.quality, error))
        return NULL;
    if (embedded.set->toy)
        compare_with_truth(embedded.set, embedded.compared.coordinates, &fidelity);
    *bytes = sizeof fidelity;
    return g_memdup2(&fidelity, sizeof fidelity);
}

const Stage STAGE_FIDELITY = {.phase = "quality",
                              .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS),
                              .compute = assess,
                              .free = g_free};

/* Sets NAN if there are no classes. */
static bool vote(const Call *call, Matrix points, DistanceKind metric, double *accuracy,
                 GError **error)
{
    const Shading *classes = stage_get(call, &STAGE_CLASSES, error);
    *accuracy = NAN;
    if (!classes || !classes->categories)
        return classes != NULL;
    g_autofree uint32_t *numbers = shading_class_numbers(classes, points.rows);
    return quality_accuracy(points, metric, numbers, &call->work, accuracy, error);
}

static void *vote_among_points(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    double accuracy = NAN;
    if (!set)
        return NULL;
    const double rows = (double)set->points.rows;
    if (rows * rows * (double)set->points.cols <= QUICK_SEARCH &&
        !vote(call, set->measured.matrix, set->metric, &accuracy, error))
        return NULL;
    *bytes = sizeof accuracy;
    return g_memdup2(&accuracy, sizeof accuracy);
}

static const Stage STAGE_ORIGINAL_ACCURACY = {.phase = "accuracy",
                                              .reads =
                                                  SETTING_LIST(POINT_SET_SETTINGS, &SETTING_COLOUR),
                                              .compute = vote_among_points,
                                              .free = g_free};

static void *vote_in_embedding(const Call *call, size_t *bytes, GError **error)
{
    g_auto(Embedded) embedded = {0};
    const double *original = stage_get(call, &STAGE_ORIGINAL_ACCURACY, error);
    Accuracy accuracy = {.original = original ? *original : NAN};
    if (!original || !get_embedded(call, &embedded, error) ||
        !vote(call, embedded.compared.coordinates, DISTANCE_EUCLIDEAN, &accuracy.embedded, error))
        return NULL;
    *bytes = sizeof accuracy;
    return g_memdup2(&accuracy, sizeof accuracy);
}

const Stage STAGE_ACCURACY = {.phase = "accuracy",
                              .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS, &SETTING_COLOUR),
                              .compute = vote_in_embedding,
                              .free = g_free};

static void *shade_by_misplacement(const Call *call, size_t *bytes, GError **error)
{
    g_auto(Embedded) embedded = {0};
    if (!get_embedded(call, &embedded, error))
        return NULL;
    g_autoptr(Shading) shading = g_new(Shading, 1);
    *shading = (Shading){.column = SIZE_MAX,
                         .label = g_strdup("true neighbours lost"),
                         .shades = g_new(float, embedded.set->points.rows),
                         .high = 1};
    *bytes = embedded.set->points.rows * sizeof(float);
    return quality_misplacement(&embedded.compared, &call->work, shading->shades, error)
               ? g_steal_pointer(&shading)
               : NULL;
}

const Stage STAGE_MISPLACEMENT = {.phase = "quality",
                                  .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS),
                                  .compute = shade_by_misplacement,
                                  .free = (GDestroyNotify)shading_free};

static double residual_of(const Shepard *shepard, Matrix coordinates)
{
    double variances[EMBEDDING_DIMS];
    residual_variances(coordinates, shepard->pairs, shepard->count, variances);
    return variances[coordinates.cols - 1];
}

/* Stretches the axes so that squared distances fit those of the pairs, by least squares with no
 * negative weight, which is solved one axis at a time. */
static void stretch_axes(const Shepard *shepard, Matrix coordinates)
{
    const size_t dims = coordinates.cols;
    double products[EMBEDDING_DIMS][EMBEDDING_DIMS] = {0}, targets[EMBEDDING_DIMS] = {0},
           weights[EMBEDDING_DIMS] = {0};
    for (const PairDistance *pair = shepard->pairs; pair < shepard->pairs + shepard->count;
         pair++) {
        double squares[EMBEDDING_DIMS];
        for (size_t dim = 0; dim < dims; dim++)
            squares[dim] = pow(matrix_row(coordinates, pair->from)[dim] -
                                   matrix_row(coordinates, pair->to)[dim],
                               2);
        for (size_t dim = 0; dim < dims; dim++) {
            targets[dim] += squares[dim] * pair->distance * pair->distance;
            for (size_t other = 0; other < dims; other++)
                products[dim][other] += squares[dim] * squares[other];
        }
    }
    for (size_t sweep = 0; sweep < STRETCH_SWEEPS; sweep++) {
        for (size_t dim = 0; dim < dims; dim++) {
            double rest = targets[dim];
            for (size_t other = 0; other < dims; other++)
                rest -= weights[other] * products[dim][other];
            weights[dim] = fmax(weights[dim] + rest / fmax(products[dim][dim], G_MINDOUBLE), 0);
        }
    }
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < dims; dim++)
            matrix_row(coordinates, row)[dim] *= (float)sqrt(weights[dim]);
    }
}

static void distances_free(Distances *distances)
{
    shepard_clear(&distances->shepard);
    g_free(distances);
}

static bool asks_for_geodesics(const Call *call)
{
    return !settings_is_default(call->settings, &SETTING_DISTANCES);
}

static bool sample_pairs(const Call *call, const Embedded *embedded, Shepard *shepard,
                         GError **error)
{
    if (!asks_for_geodesics(call)) {
        *shepard = shepard_of(&embedded->compared, DIRECT_PAIRS, 0);
        return true;
    }
    const GeodesicSample *sample = stage_get(call, &STAGE_GEODESIC_SAMPLE, error);
    if (sample)
        *shepard = shepard_of_pairs(sample->pairs, GEODESIC_PAIRS, embedded->compared.coordinates);
    return sample != NULL;
}

static void *compare_distances(const Call *call, size_t *bytes, GError **error)
{
    g_auto(Embedded) embedded = {0};
    Distances distances = {.are_geodesic = asks_for_geodesics(call)};
    if (!get_embedded(call, &embedded, error) ||
        !sample_pairs(call, &embedded, &distances.shepard, error))
        return NULL;
    const Matrix coordinates = embedded.compared.coordinates;
    distances.residual_variance = residual_of(&distances.shepard, coordinates);
    stretch_axes(&distances.shepard, coordinates);
    distances.rescaled_variance =
        fmin(residual_of(&distances.shepard, coordinates), distances.residual_variance);
    *bytes = distances.shepard.count * (sizeof(PairDistance) + sizeof(float));
    return g_memdup2(&distances, sizeof distances);
}

#define DISTANCES_READ                                                                             \
    SETTING_LIST(EMBEDDING_RESULT_SETTINGS, &SETTING_K, &SETTING_LANDMARKS, &SETTING_DISTANCES)

const Stage STAGE_DISTANCES = {.phase = "distances",
                               .reads = DISTANCES_READ,
                               .compute = compare_distances,
                               .free = (GDestroyNotify)distances_free};

/* A little past the points' own dimensions, if the method allows that, so that the curve's end
 * shows. */
static size_t curve_length(const Call *call, const PointSet *set)
{
    const size_t asked = settings_count(call->settings, &SETTING_PICTURE_DIMS);
    size_t dims = MAX(MIN(set->points.cols + CURVE_SPARE_DIMS, CURVE_DIMS), asked);
    for (; dims > 1; dims--) {
        if (point_set_suits(call, set, with_dims(call->settings, dims), NULL))
            break;
    }
    return dims;
}

static bool add_to_curve(const Call *call, const PointSet *set, const EmbeddingResult *result,
                         size_t dims, Curve *curve, GError **error)
{
    g_auto(Embedded) embedded = embedded_of(set, result, dims);
    g_auto(Shepard) shepard = {0};
    Quality quality;
    if (!measure(call, &embedded, &quality, error) ||
        (curve->has_geodesics && !sample_pairs(call, &embedded, &shepard, error)))
        return false;
    curve->trustworthiness[dims - 1] = quality.trustworthiness;
    curve->residual_variance[YARDSTICK_OWN][dims - 1] =
        result->embedding.residual_variance[dims - 1];
    curve->residual_variance[YARDSTICK_DIRECT][dims - 1] = quality.residual_variance[dims - 1];
    curve->residual_variance[YARDSTICK_GEODESIC][dims - 1] =
        curve->has_geodesics ? residual_of(&shepard, embedded.compared.coordinates) : NAN;
    return true;
}

static void *trace_curve(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    Curve curve = {.embedder = embedder_of(call->settings),
                   .has_geodesics = asks_for_geodesics(call),
                   .count = curve_length(call, set)};
    g_autoptr(EmbeddingResult) result = NULL;
    for (size_t dims = curve.count; dims > 0; dims--) {
        if (!result || !curve.embedder->is_nested) {
            g_clear_pointer(&result, embedding_result_free);
            result = embed_point_set(call, set, with_dims(call->settings, dims), error);
        }
        if (!result || !add_to_curve(call, set, result, dims, &curve, error))
            return NULL;
    }
    *bytes = sizeof curve;
    return g_memdup2(&curve, sizeof curve);
}

const Stage STAGE_CURVE = {
    .phase = "embedding", .reads = DISTANCES_READ, .compute = trace_curve, .free = g_free};

static void *estimate_dimension(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    double dimension = 0;
    if (!set ||
        (set->metric != DISTANCE_PRECOMPUTED &&
         !dimension_estimate(&set->measured, DIMENSION_SAMPLES, 0, &call->work, &dimension, error)))
        return NULL;
    *bytes = sizeof dimension;
    return g_memdup2(&dimension, sizeof dimension);
}

const Stage STAGE_DIMENSION = {.phase = "dimension",
                               .reads = SETTING_LIST(POINT_SET_SETTINGS),
                               .compute = estimate_dimension,
                               .free = g_free};

size_t curve_elbow(const Curve *curve, Yardstick yardstick)
{
    const double *variances = curve->residual_variance[yardstick];
    const double fall = variances[0] - gsl_stats_min(variances, 1, curve->count);
    size_t dim = 0;
    while (dim + 1 < curve->count && variances[0] - variances[dim] < 0.9 * fall)
        dim++;
    return dim + 1;
}

Yardstick curve_best_yardstick(const Curve *curve)
{
    const size_t last = curve->count - 1;
    const double geodesic = curve->residual_variance[YARDSTICK_GEODESIC][last],
                 direct = curve->residual_variance[YARDSTICK_DIRECT][last];
    return geodesic < direct ? YARDSTICK_GEODESIC : YARDSTICK_DIRECT;
}
