/* Locally linear embedding (Roweis and Saul 2000): each point is a weighted mean of its neighbours,
 * and the coordinates are those that the same weights rebuild best. */
#include "manifold/patch.h"
#include "manifold/spectral.h"
#include "manifold/ties.h"

#include <cblas.h>

enum { CHUNK = 128 };

typedef struct Weighing {
    const EmbeddingInput *input;
    const Adjacency *neighbourhoods;
    const Cost *cost;
    bool is_even; /* all neighbours are equally far from the point and each other */
} Weighing;

/* A point's term is itself less the weighted mean of its neighbours. */
static bool weigh_point(const Weighing *job, size_t point)
{
    const size_t first = job->neighbourhoods->starts[point];
    const size_t count = job->neighbourhoods->starts[point + 1] - first;
    int *members = job->cost->members + first + point;
    double *weights = job->cost->values + first + point;
    for (size_t i = 0; i < count; i++) {
        members[i] = (int)job->neighbourhoods->arcs[first + i].to;
        weights[i] = 1;
    }
    g_autofree double *gram = job->is_even ? NULL : patch_gram(job->input, members, count, point);
    if (gram && !patch_weights(gram, count, weights))
        return false;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    cblas_dscal((int)count, -1 / sum, weights, 1);
    members[count] = (int)point;
    weights[count] = 1;
    job->cost->starts[point + 1] = (int)(first + count + point + 1);
    return true;
}

static bool weigh_chunk(void *context, size_t chunk, GError **error)
{
    const Weighing *job = context;
    for (size_t point = chunk * CHUNK; point < MIN((chunk + 1) * CHUNK, job->cost->size); point++) {
        if (!weigh_point(job, point))
            return fail(error, ERROR_NUMERIC, "LLE found no weights; is a value too large?");
    }
    return true;
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    const size_t count = input->points.count;
    g_auto(Adjacency) neighbourhoods = neighbourhoods_of(input, input->join_count);
    if (input->neighbours && !ties_add(&neighbourhoods, input->neighbours, work, error))
        return false;
    g_auto(Cost) cost = cost_new(count, count, neighbourhoods.starts[count] + count);
    cost.clusters = input->graph->clusters;
    Weighing job = {input, &neighbourhoods, &cost, input->graph->has_equal_lengths};
    work_begin(work, "weights");
    return work_try_each(work, round_up(count, CHUNK) / CHUNK, weigh_chunk, &job, error) &&
           spectral_embed(&cost, input, options->dims, work, embedding, error);
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    return spectral_bytes(count, 1, options->neighbours + 1, options->dims);
}

const Embedder EMBEDDER_LLE = {
    .choice = {"lle", "LLE", "Keeps each point the same mix of its neighbours"},
    .settings = SETTING_LIST(&SETTING_K),
    .is_nested = true,
    .omits_outliers = true,
    .neighbour_count = embedder_k_neighbours,
    .bytes = bytes,
    .embed = embed,
    .place = patch_place,
};
