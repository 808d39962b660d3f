/* Landmark Isomap (de Silva and Tenenbaum 2004), with the loneliest points among the landmarks.
 *
 * Even double precision loses a component a million times smaller than the first. But such a
 * component hardly depends on how far the far points are, so it is taken from a second scaling, in
 * which the longest edges have been shortened. */
#include "manifold/double_isomap.h"

#include "base/memory.h"
#include "base/random.h"
#include "manifold/double_axes.h"
#include "manifold/graph/adjacency.h"
#include "manifold/scaling.h"

#include <cblas.h>
#include <gsl/gsl_sort.h>
#include <math.h>

enum { LENGTH_SAMPLES = 1023, LONELY_LANDMARKS = 64 };

/* An eigenvalue above this share of the largest has about four correct digits. */
static const double RESOLVED = 1e-12;

/* Shortened edges stay this many times as long as the next longest. */
static const double TIER_RATIO = 100;

typedef struct DoubleSurvey {
    size_t node_count, landmark_count;
    Adjacency adjacency;
    double *lengths; /* of each arc */
    uint32_t *landmarks;
    double *squared; /* [landmark][node] */

    size_t found;   /* components */
    double *axes;   /* their eigenvectors: [component][landmark] */
    double *placed; /* [node][EMBEDDING_DIMS] */
} DoubleSurvey;

static void survey_clear(DoubleSurvey *survey)
{
    adjacency_clear(&survey->adjacency);
    g_free(survey->lengths);
    g_free(survey->landmarks);
    g_free(survey->squared);
    g_free(survey->axes);
    g_free(survey->placed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DoubleSurvey, survey_clear)

/* About the width of a sheet with this many nodes and edges of the usual length. */
static double ordinary_extent(const Graph *graph)
{
    Ranked lengths[LENGTH_SAMPLES];
    const size_t samples = MIN(graph->edge_count, LENGTH_SAMPLES);
    for (size_t i = 0; i < samples; i++)
        lengths[i] = ranked(graph->edges[i * graph->edge_count / samples].length, i);
    rank_select(lengths, samples, samples / 2);
    return ranked_value(lengths[samples / 2]) * sqrt((double)graph->node_count);
}

bool double_isomap_is_needed(const EmbeddingInput *input)
{
    if (!input->neighbours)
        return input->has_far_points;
    float longest = 0;
    for (size_t i = 0; i < input->graph->edge_count; i++)
        longest = MAX(longest, input->graph->edges[i].length);
    return input->has_far_points || longest > 2 * ordinary_extent(input->graph);
}

static void measure_arcs(DoubleSurvey *survey, const EmbeddingInput *input)
{
    const Graph *graph = input->graph;
    survey->adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    survey->lengths = array_new(double, 2 * graph->edge_count);
    const size_t *starts = survey->adjacency.starts;
    for (size_t node = 0; node < graph->node_count; node++) {
        for (size_t arc = starts[node]; arc < starts[node + 1]; arc++)
            survey->lengths[arc] =
                input->metric == DISTANCE_EUCLIDEAN
                    ? double_distance(&input->given, node, survey->adjacency.arcs[arc].to)
                    : survey->adjacency.arcs[arc].length;
    }
}

/* A far point that is no landmark would be placed far out along every component. */
static void choose_landmarks(DoubleSurvey *survey, size_t lonely_count, uint64_t seed)
{
    const size_t count = survey->node_count, *starts = survey->adjacency.starts;
    g_autofree Ranked *loneliest = array_new(Ranked, count);
    for (size_t node = 0; node < count; node++) {
        const size_t degree = starts[node + 1] - starts[node];
        const double total = cblas_dasum((int)degree, survey->lengths + starts[node], 1);
        loneliest[node] = ranked((float)(-total / (double)degree), node);
    }
    rank_sort(loneliest, count);
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *others = random_permutation(random, count - lonely_count);
    survey->landmarks = g_new(uint32_t, survey->landmark_count);
    for (size_t i = 0; i < survey->landmark_count; i++) {
        const size_t rank = i < lonely_count ? i : lonely_count + others[i - lonely_count];
        survey->landmarks[i] = ranked_index(loneliest[rank]);
    }
}

/* Dijkstra's search. The heap's keys are floats, which cannot tell far nodes apart, so they are
 * measured from `base`, and taken anew whenever the search has jumped a long way. */
typedef struct Frontier {
    RankHeap heap;
    double *distances, base;
    bool *is_settled;
} Frontier;

static void rebase(Frontier *frontier, double base)
{
    const RankHeap old = frontier->heap;
    g_autofree Ranked *items = old.items;
    frontier->heap = (RankHeap){0};
    frontier->base = base;
    for (size_t i = 0; i < old.count; i++) {
        const uint32_t node = ranked_index(items[i]);
        if (!frontier->is_settled[node])
            rank_push(&frontier->heap, ranked((float)(frontier->distances[node] - base), node));
    }
}

static void settle(const DoubleSurvey *survey, Frontier *frontier, uint32_t node)
{
    const size_t *starts = survey->adjacency.starts;
    frontier->is_settled[node] = true;
    for (size_t arc = starts[node]; arc < starts[node + 1]; arc++) {
        const uint32_t next = survey->adjacency.arcs[arc].to;
        const double distance = frontier->distances[node] + survey->lengths[arc];
        if (distance < frontier->distances[next]) {
            frontier->distances[next] = distance;
            frontier->is_settled[next] = false;
            rank_push(&frontier->heap, ranked((float)(distance - frontier->base), next));
        }
    }
}

static void search_from(void *context, size_t landmark)
{
    const DoubleSurvey *survey = context;
    const size_t count = survey->node_count;
    g_autofree bool *is_settled = g_new0(bool, count);
    double *distances = survey->squared + landmark * count;
    Frontier frontier = {.distances = distances, .is_settled = is_settled};
    for (size_t node = 0; node < count; node++)
        distances[node] = INFINITY;
    distances[survey->landmarks[landmark]] = 0;
    settle(survey, &frontier, survey->landmarks[landmark]);
    while (frontier.heap.count > 0) {
        const uint32_t node = ranked_index(rank_pop(&frontier.heap));
        if (is_settled[node])
            continue;
        const double step = survey->lengths[survey->adjacency.starts[node]];
        if (fabs(distances[node] - frontier.base) > (double)count * step)
            rebase(&frontier, distances[node]);
        settle(survey, &frontier, node);
    }
    g_free(frontier.heap.items);
    for (size_t node = 0; node < count; node++)
        distances[node] *= distances[node];
}

static void sample_pairs(const DoubleSurvey *survey, PairDistance *pairs)
{
    g_autoptr(gsl_rng) random = random_new(0);
    for (size_t i = 0; i < EMBEDDING_SAMPLE_PAIRS; i++) {
        const size_t landmark = i % survey->landmark_count;
        const uint32_t node = (uint32_t)gsl_rng_uniform_int(random, survey->node_count);
        const double distance = sqrt(survey->squared[landmark * survey->node_count + node]);
        pairs[i] = (PairDistance){survey->landmarks[landmark], node, (float)distance};
    }
}

/* Centres the squared distances both ways, on their means over the landmarks. */
static void centre(const DoubleSurvey *survey)
{
    const size_t count = survey->node_count, size = survey->landmark_count;
    g_autofree double *means = array_new0(double, count);
    for (double *row = survey->squared; row < survey->squared + size * count; row += count) {
        double sum = 0;
        for (size_t i = 0; i < size; i++)
            sum += row[survey->landmarks[i]];
        for (size_t node = 0; node < count; node++) {
            row[node] -= sum / (double)size;
            means[node] += row[node] / (double)size;
        }
    }
    for (size_t i = 0; i < size; i++)
        cblas_daxpy((int)count, -1, means, 1, survey->squared + i * count, 1);
}

/* Whether a unit vector lies mostly within the span of those found. The order of small components
 * can change when edges are shortened, so counting them would not tell. */
static bool is_known(const DoubleSurvey *survey, const double *vector)
{
    const size_t size = survey->landmark_count;
    double overlap = 0;
    for (size_t dim = 0; dim < survey->found; dim++)
        overlap += pow(cblas_ddot((int)size, survey->axes + dim * size, 1, vector, 1), 2);
    return overlap > 0.5;
}

/* Adds the components that are resolved, and new. */
static bool place_resolved(DoubleSurvey *survey, GError **error)
{
    const size_t count = survey->node_count, size = survey->landmark_count;
    centre(survey);
    g_autofree double *vectors = array_new(double, (size * size));
    g_autofree double *values = g_new(double, size);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++)
            vectors[i * size + j] = -0.5 * survey->squared[i * count + survey->landmarks[j]];
    }
    if (!eigen_all(vectors, size, values, error))
        return false;
    const double least = RESOLVED * values[size - 1];
    for (size_t k = size; k-- > 0 && values[k] > least && survey->found < EMBEDDING_DIMS;) {
        const double *vector = vectors + k * size;
        if (is_known(survey, vector))
            continue;
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)size, (int)count, -0.5 / sqrt(values[k]),
                    survey->squared, (int)count, vector, 1, 0, survey->placed + survey->found,
                    EMBEDDING_DIMS);
        memcpy(survey->axes + survey->found++ * size, vector, size * sizeof(double));
    }
    return true;
}

/* Shortens all the arcs above the highest wide step in their lengths, in proportion. False if there
 * is no such step above `extent`. */
static bool shorten_top_tier(const DoubleSurvey *survey, double extent)
{
    const size_t arc_count = survey->adjacency.starts[survey->node_count];
    g_autofree double *rising = array_new(double, arc_count + 1);
    size_t count = 0;
    rising[count++] = extent;
    for (size_t arc = 0; arc < arc_count; arc++) {
        if (survey->lengths[arc] > extent)
            rising[count++] = survey->lengths[arc];
    }
    gsl_sort(rising, 1, count);
    size_t top = count - 1;
    while (top > 0 && rising[top] <= 2 * TIER_RATIO * rising[top - 1])
        top--;
    for (size_t arc = 0; arc < arc_count && top > 0; arc++) {
        if (survey->lengths[arc] >= rising[top])
            survey->lengths[arc] *= TIER_RATIO * rising[top - 1] / rising[top];
    }
    return top > 0;
}

bool double_isomap(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                   Embedding *embedding, GError **error)
{
    const size_t count = input->graph->node_count, lonely_count = MIN(LONELY_LANDMARKS, count);
    const size_t asked = options->landmarks == SCALING_ALL_LANDMARKS ? count : options->landmarks;
    const size_t size = MIN(MIN(asked + lonely_count, count), DOUBLE_ISOMAP_MAX_LANDMARKS);
    if (!memory_require((count + 3 * size) * (size + 2 * EMBEDDING_DIMS) * sizeof(double),
                        "Isomap with far points", "try fewer " NAMING("landmarks"), error))
        return false;
    g_auto(DoubleSurvey) survey = {.node_count = count, .landmark_count = size};
    measure_arcs(&survey, input);
    choose_landmarks(&survey, lonely_count, options->seed);
    survey.squared = array_new(double, (size * count));
    survey.axes = g_new(double, (size * EMBEDDING_DIMS));
    survey.placed = array_new0(double, (count * EMBEDDING_DIMS));

    g_autofree PairDistance *pairs = g_new(PairDistance, EMBEDDING_SAMPLE_PAIRS);
    const double extent = ordinary_extent(input->graph);
    do {
        work_begin(work, "geodesics");
        if (!work_for(work, size, search_from, &survey, error))
            return false;
        if (survey.found == 0)
            sample_pairs(&survey, pairs);
        work_begin(work, "embedding");
        if (!place_resolved(&survey, error))
            return false;
    } while (survey.found < EMBEDDING_DIMS && extent > 0 && shorten_top_tier(&survey, extent));

    if (!double_components(survey.placed, count, EMBEDDING_DIMS, EMBEDDING_DIMS, work, embedding,
                           error))
        return false;
    embedding_assess(embedding, pairs);
    return true;
}
