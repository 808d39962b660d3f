/* Diffusion maps (Coifman and Lafon 2006): the slowest modes of a random walk on the graph, each
 * scaled by how much of it is left after some steps. Dividing the weights by the density of points
 * first makes the walk follow the shape alone, however unevenly it was sampled. */
#include "base/memory.h"
#include "manifold/laplacian.h"
#include "manifold/patch.h"

#include <math.h>

enum { DEFAULT_NEIGHBOURS = 15 };

static const Setting SETTING_ALPHA = {
    .name = "alpha",
    .kind = &KIND_REAL,
    .initial = "1",
    .section = "Diffusion maps",
    .label = "Alpha",
    .help = "Diffusion maps: 1 removes the effect of uneven sampling, and 0 keeps it",
    .max = 1,
    .step = 0.5};
static const Setting SETTING_STEPS = {
    .name = "steps",
    .kind = &KIND_DOUBLING,
    .initial = "1",
    .label = "Steps",
    .help = "Diffusion maps: steps of the random walk; more shrink the later components",
    .min = 1,
    .max = 65536};

/* Each point also has a weight of 1 with itself. */
static Cost cost_of(const Graph *graph, double alpha)
{
    const double width = laplacian_heat_width(graph);
    const Edge *end = graph->edges + graph->edge_count;
    g_autofree double *factors = array_new0(double, graph->node_count);
    for (const Edge *edge = graph->edges; edge < end; edge++) {
        const double weight = laplacian_heat_weight(edge->length, width);
        factors[edge->from] += weight;
        factors[edge->to] += weight;
    }
    g_autofree double *loops = array_new(double, graph->node_count);
    for (size_t node = 0; node < graph->node_count; node++) {
        factors[node] = pow(1 + factors[node], -alpha);
        loops[node] = factors[node] * factors[node];
    }
    Cost cost = laplacian_new(graph->node_count, graph->edge_count);
    for (const Edge *edge = graph->edges; edge < end; edge++)
        laplacian_add_edge(&cost, edge->from, edge->to,
                           laplacian_heat_weight(edge->length, width) * factors[edge->from] *
                               factors[edge->to]);
    laplacian_normalize(&cost, graph, loops);
    return cost;
}

/* The walk's eigenvalue: one less the cost of a mode, whose length is the trivial vector's. */
static double persistence_of(const Cost *cost, Matrix modes, size_t dim)
{
    double sum = 0, length = 0;
    for (size_t i = 0; i < 2 * cost->term_count; i += 2) {
        const size_t from = (size_t)cost->members[i], to = (size_t)cost->members[i + 1];
        const double gap = matrix_row(modes, from)[dim] - matrix_row(modes, to)[dim];
        sum += pow(cost->values[i] * cost->trivial[from] * gap, 2);
    }
    for (size_t node = 0; node < cost->size; node++)
        length += pow(cost->trivial[node], 2);
    return 1 - sum / length;
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    g_auto(Cost) cost = cost_of(input->graph, settings_real(options->settings, &SETTING_ALPHA));
    if (!spectral_embed(&cost, input, options->dims, work, embedding, error))
        return false;
    const Matrix modes = embedding->coordinates;
    const int steps = settings_number(options->settings, &SETTING_STEPS);
    for (size_t dim = 0; dim < modes.cols; dim++) {
        const float left = (float)pow(persistence_of(&cost, modes, dim), steps);
        for (size_t row = 0; row < modes.rows; row++)
            matrix_row(modes, row)[dim] *= left;
    }
    embedding_assess_directly(embedding, input->metric, &input->points);
    return true;
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    return spectral_bytes(count, options->neighbours, 2, options->dims);
}

const Embedder EMBEDDER_DIFFUSION = {
    .choice = {"diffusion", "Diffusion maps",
               "Keeps points close if a random walk soon passes between them"},
    .settings = SETTING_LIST(&SETTING_K, &SETTING_ALPHA, &SETTING_STEPS),
    .is_nested = true,
    .omits_outliers = true,
    .default_neighbours = DEFAULT_NEIGHBOURS,
    .neighbour_count = embedder_k_neighbours,
    .bytes = bytes,
    .embed = embed,
    .place = patch_place,
};
