/* Isomap (Tenenbaum, de Silva and Langford 2000): classical scaling of the shortest paths in a
 * graph, from landmarks or, with those as a first guess, from every node. */
#include "manifold/isomap.h"

#include "base/lanczos.h"
#include "base/memory.h"
#include "base/random.h"
#include "manifold/exact_mds.h"
#include "manifold/landmark_mds.h"

enum { FIRST_GUESS_LANDMARKS = 256 };

static bool needs_triangle(size_t node_count, size_t landmarks)
{
    return (landmarks == ISOMAP_ALL_LANDMARKS || landmarks >= node_count) &&
           node_count >= LANCZOS_MIN_SIZE;
}

static size_t landmarks_used(size_t node_count, size_t landmarks)
{
    if (needs_triangle(node_count, landmarks))
        return FIRST_GUESS_LANDMARKS;
    return landmarks == ISOMAP_ALL_LANDMARKS ? node_count : MIN(landmarks, node_count);
}

size_t isomap_bytes(size_t node_count, size_t edge_count, size_t landmarks, size_t threads)
{
    const size_t used = landmarks_used(node_count, landmarks);
    const size_t floats = (used + GEODESIC_LANES * threads + 4 * EMBEDDING_DIMS) * node_count;
    return (floats + used * used) * sizeof(float) +
           edge_count * (2 * sizeof(Edge) + 2 * sizeof(Arc)) +
           (needs_triangle(node_count, landmarks) ? exact_mds_bytes(node_count) : 0);
}

/* One from each of `count` equal runs of places. Since near places are near in the graph, that
 * covers it evenly and keeps the sources of a batch together. */
static uint32_t *choose_landmarks(size_t node_count, size_t count, gsl_rng *random)
{
    uint32_t *landmarks = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * node_count / count, end = (i + 1) * node_count / count;
        landmarks[i] = (uint32_t)(first + gsl_rng_uniform_int(random, end - first));
    }
    return landmarks;
}

typedef struct LandmarkSurvey {
    LandmarkDistances distances;
    const Work *work;
} LandmarkSurvey;

static void survey_batch(void *context, size_t first, size_t end)
{
    const LandmarkSurvey *survey = context;
    const Geodesics *geodesics = survey->distances.geodesics;
    const size_t offset = first * geodesics->node_count * geodesics_length_bytes(geodesics);
    geodesics_search(geodesics, survey->distances.landmarks + first, end - first, survey->work,
                     (char *)survey->distances.batches + offset);
}

static void sample_pairs(const LandmarkDistances *distances, gsl_rng *random, PairDistance *pairs)
{
    for (size_t i = 0; i < EMBEDDING_SAMPLE_PAIRS; i++) {
        const size_t landmark = i % distances->landmark_count;
        const uint32_t place =
            (uint32_t)gsl_rng_uniform_int(random, distances->geodesics->node_count);
        pairs[i] = (PairDistance){distances->landmarks[landmark], place,
                                  landmark_distance(distances, landmark, place)};
    }
}

static bool embed_from_landmarks(const Geodesics *geodesics, size_t count, uint64_t seed,
                                 const Work *work, Matrix *coordinates, PairDistance *pairs,
                                 GError **error)
{
    const size_t node_count = geodesics->node_count;
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *landmarks = choose_landmarks(node_count, count, random);
    g_autofree void *batches = memory_allocate(round_up(count, GEODESIC_LANES) * node_count,
                                               geodesics_length_bytes(geodesics), false);
    const LandmarkDistances distances = {.geodesics = geodesics,
                                         .landmark_count = count,
                                         .landmarks = landmarks,
                                         .batches = batches};
    LandmarkSurvey survey = {distances, work};
    work_begin(work, "geodesics");
    if (!work_for_ranges(work, count, GEODESIC_LANES, survey_batch, &survey, error))
        return false;
    work_begin(work, "embedding");
    sample_pairs(&distances, random, pairs);
    return landmark_mds(&distances, work, coordinates, error);
}

bool isomap_embed(const Geodesics *geodesics, size_t landmarks, uint64_t seed, const Work *work,
                  Embedding *embedding, GError **error)
{
    const size_t node_count = geodesics->node_count;
    g_autofree PairDistance *pairs = g_new(PairDistance, EMBEDDING_SAMPLE_PAIRS);
    g_auto(Embedding) by_place = {0};
    if (!embed_from_landmarks(geodesics, landmarks_used(node_count, landmarks), seed, work,
                              &by_place.coordinates, pairs, error))
        return false;
    if (needs_triangle(node_count, landmarks) &&
        !exact_mds(geodesics, work, by_place.coordinates, error))
        return false;
    embedding_assess(&by_place, pairs, EMBEDDING_SAMPLE_PAIRS);

    *embedding = by_place;
    embedding->coordinates = matrix_new_unset(node_count, EMBEDDING_DIMS);
    for (size_t place = 0; place < node_count; place++)
        memcpy(matrix_row(embedding->coordinates, geodesics->tiling->nodes[place]),
               matrix_row(by_place.coordinates, place),
               by_place.coordinates.stride * sizeof(float));
    return true;
}
