/* Classical scaling (Torgerson 1952), from landmarks or, with those as a first guess, from every
 * point. New points are triangulated from the same landmarks (de Silva and Tenenbaum 2004), which
 * is the Nystrom extension of Bengio et al. (2003). */
#include "manifold/scaling.h"

#include "base/memory.h"
#include "base/random.h"
#include "manifold/exact_mds.h"
#include "manifold/landmark_mds.h"

#include <cblas.h>

/* Beside the largest: a direction in which the landmarks vary less would only magnify rounding. */
static const double LEAST_VARIANCE = 2e-6;

enum { FIRST_GUESS_LANDMARKS = 256, MOST_ANCHORS = 128, LANDMARKS_A_PASS = 8 * SOURCE_LANES };

static bool needs_triangle(size_t count, size_t landmarks)
{
    return (landmarks == SCALING_ALL_LANDMARKS || landmarks >= count) && count >= OPERATOR_MIN_SIZE;
}

static size_t landmarks_used(size_t count, size_t landmarks)
{
    if (needs_triangle(count, landmarks))
        return FIRST_GUESS_LANDMARKS;
    return landmarks == SCALING_ALL_LANDMARKS ? count : MIN(landmarks, count);
}

size_t scaling_bytes(size_t count, size_t landmarks, size_t threads)
{
    const size_t used = landmarks_used(count, landmarks);
    const size_t floats = (used + SOURCE_LANES * threads + 4 * EMBEDDING_DIMS) * count;
    return (floats + used * used) * sizeof(float) +
           (needs_triangle(count, landmarks) ? exact_mds_bytes(count) : 0);
}

/* One from each of `count` equal runs of points. Where near points have near numbers, that covers
 * them evenly and keeps the origins of a batch together. */
static uint32_t *choose_landmarks(size_t point_count, size_t count, gsl_rng *random)
{
    uint32_t *landmarks = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * point_count / count, end = (i + 1) * point_count / count;
        landmarks[i] = (uint32_t)(first + gsl_rng_uniform_int(random, end - first));
    }
    return landmarks;
}

typedef struct LandmarkSurvey {
    const LandmarkDistances *distances;
    const Work *work;
} LandmarkSurvey;

static void survey_batch(void *context, size_t first, size_t end)
{
    const LandmarkSurvey *survey = context;
    const DistanceSource *source = survey->distances->source;
    const size_t offset = first * source->count * source_length_bytes(source);
    source->measure(source->context, survey->distances->landmarks + first, end - first,
                    source->count, survey->work, (char *)survey->distances->batches + offset);
}

static bool survey_landmarks(const LandmarkDistances *distances, const Work *work, GError **error)
{
    LandmarkSurvey survey = {distances, work};
    return work_for_ranges(work, distances->landmark_count, SOURCE_LANES, survey_batch, &survey,
                           error);
}

static void sample_pairs(const LandmarkDistances *distances, gsl_rng *random, PairDistance *pairs)
{
    for (size_t i = 0; i < EMBEDDING_SAMPLE_PAIRS; i++) {
        const size_t landmark = i % distances->landmark_count;
        const uint32_t point = (uint32_t)gsl_rng_uniform_int(random, distances->source->count);
        pairs[i] = (PairDistance){distances->landmarks[landmark], point,
                                  landmark_distance(distances, landmark, point)};
    }
}

static bool fit_landmarks(const DistanceSource *source, size_t count, uint64_t seed,
                          const Work *work, Embedding *embedding, PairDistance *pairs,
                          GError **error)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    embedding->landmarks = choose_landmarks(source->count, count, random);
    embedding->landmark_count = count;
    g_autofree void *batches = memory_allocate(round_up(count, SOURCE_LANES) * source->count,
                                               source_length_bytes(source), false);
    const LandmarkDistances distances = {.source = source,
                                         .landmark_count = count,
                                         .landmarks = embedding->landmarks,
                                         .batches = batches};
    work_begin(work, source->phase);
    if (!survey_landmarks(&distances, work, error))
        return false;
    work_begin(work, "embedding");
    sample_pairs(&distances, random, pairs);
    return landmark_mds(&distances, work, &embedding->coordinates, error);
}

bool scaling_fit(const DistanceSource *source, size_t landmarks, size_t dims, uint64_t seed,
                 const Work *work, Embedding *embedding, GError **error)
{
    g_autofree PairDistance *pairs = g_new(PairDistance, EMBEDDING_SAMPLE_PAIRS);
    if (!fit_landmarks(source, landmarks_used(source->count, landmarks), seed, work, embedding,
                       pairs, error))
        return false;
    if (needs_triangle(source->count, landmarks)) {
        g_clear_pointer(&embedding->landmarks, g_free);
        embedding->landmark_count = 0;
        if (!exact_mds(source, dims, work, &embedding->coordinates, error))
            return false;
    }
    embedding_assess(embedding, pairs);
    return true;
}

size_t scaling_anchor_count(const Embedding *fitted)
{
    return MIN(fitted->coordinates.rows, MOST_ANCHORS);
}

size_t scaling_anchor(const Embedding *fitted, size_t index)
{
    return index * fitted->coordinates.rows / scaling_anchor_count(fitted);
}

/* [landmark][component]: -1/2 times the pseudo-inverse of the landmarks' centred coordinates. */
static bool find_weights(Matrix coordinates, const uint32_t *landmarks, Matrix weights,
                         GError **error)
{
    const size_t dims = coordinates.cols;
    double mean[EMBEDDING_DIMS] = {0}, point[EMBEDDING_DIMS], variances[EMBEDDING_DIMS];
    double axes[EMBEDDING_DIMS * EMBEDDING_DIMS] = {0};
    for (size_t i = 0; i < weights.rows * dims; i++)
        mean[i % dims] +=
            matrix_row(coordinates, landmarks[i / dims])[i % dims] / (double)weights.rows;
    for (size_t i = 0; i < weights.rows; i++) {
        for (size_t dim = 0; dim < dims; dim++)
            point[dim] = matrix_row(coordinates, landmarks[i])[dim] - mean[dim];
        cblas_dsyr(CblasRowMajor, CblasLower, (int)dims, 1, point, 1, axes, (int)dims);
    }
    if (!eigen_all(axes, dims, variances, error))
        return false;
    for (size_t i = 0; i < weights.rows; i++) {
        for (size_t dim = 0; dim < dims; dim++)
            point[dim] = matrix_row(coordinates, landmarks[i])[dim] - mean[dim];
        for (size_t k = dims; k-- > 0 && variances[k] > LEAST_VARIANCE * variances[dims - 1];) {
            const double *axis = axes + k * dims;
            const double share = -0.5 * cblas_ddot((int)dims, axis, 1, point, 1) / variances[k];
            for (size_t dim = 0; dim < dims; dim++)
                matrix_row(weights, i)[dim] += (float)(share * axis[dim]);
        }
    }
    return true;
}

/* Adds the weighted squared distances, each less the last anchor's so that the sums stay small. */
static void add_squares(const LandmarkDistances *distances, Matrix weights, Matrix sums)
{
    g_auto(Matrix) squares = matrix_new(sums.rows, distances->landmark_count);
    for (size_t point = 0; point < sums.rows; point++) {
        for (size_t i = 0; i < squares.cols; i++) {
            const float own = landmark_distance(distances, i, point),
                        last = landmark_distance(distances, i, sums.rows - 1);
            matrix_row(squares, point)[i] = (own - last) * (own + last);
        }
    }
    matrix_multiply(PRODUCT_AB, 1, squares, weights, 1, sums);
}

/* Triangulation gives positions up to a common shift, which the anchors tell. */
static Matrix anchored(const Embedding *fitted, Matrix sums)
{
    const size_t anchors = scaling_anchor_count(fitted), count = sums.rows - anchors;
    const Matrix coordinates = matrix_copy(matrix_rows(sums, 0, count));
    for (size_t dim = 0; dim < sums.cols; dim++) {
        double shift = 0;
        for (size_t i = 0; i < anchors; i++)
            shift += embedding_coordinate(fitted, scaling_anchor(fitted, i), dim) -
                     matrix_row(sums, count + i)[dim];
        for (size_t point = 0; point < count; point++)
            matrix_row(coordinates, point)[dim] += (float)(shift / (double)anchors);
    }
    return coordinates;
}

bool scaling_place(const Embedding *fitted, const DistanceSource *source, const Work *work,
                   Embedding *placed, GError **error)
{
    const size_t count = fitted->landmarks ? fitted->landmark_count : fitted->coordinates.rows;
    g_autofree uint32_t *landmarks = array_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        landmarks[i] = fitted->landmarks ? fitted->landmarks[i] : i;
    g_auto(Matrix) weights = matrix_new(count, fitted->coordinates.cols);
    if (!find_weights(fitted->coordinates, landmarks, weights, error))
        return false;
    g_auto(Matrix) sums = matrix_new(source->count, weights.cols);
    g_autofree float *batches = array_new(float, (LANDMARKS_A_PASS * source->count));
    const Work quiet = work_quietly(work);
    for (size_t first = 0; first < count; first += LANDMARKS_A_PASS) {
        const LandmarkDistances distances = {.source = source,
                                             .landmark_count = MIN(LANDMARKS_A_PASS, count - first),
                                             .landmarks = landmarks + first,
                                             .batches = batches};
        if (!survey_landmarks(&distances, &quiet, error))
            return false;
        add_squares(&distances, matrix_rows(weights, first, distances.landmark_count), sums);
        work_report(work, &(Progress){.fraction = (double)first / (double)count});
    }
    placed->coordinates = anchored(fitted, sums);
    return true;
}
