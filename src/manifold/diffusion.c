/* Diffusion maps (Coifman and Lafon 2006): the slowest modes of a random walk on the graph, each
 * scaled by how much of it is left after some steps. Dividing the weights by the density of points
 * first makes the walk follow the shape alone, however unevenly it was sampled. */
#include "base/memory.h"
#include "manifold/laplacian.h"
#include "manifold/patch.h"

#include <math.h>

/* The graph must reach well past the kernel's width. Otherwise the neighbourhoods, which are small
 * where points are dense, would set the walk's pace. */
enum { DEFAULT_NEIGHBOURS = 32, NEAREST_EDGES = 8 };
static const double WIDTH_SHARE = 1 / 3.0; /* of the mean squared length */

/* With no floor under its nearest edges, a point in a thin region would trap the walk and take up a
 * whole component. The other floor holds the graph together. */
static const double LEAST_NEAR_WEIGHT = 0.15, LEAST_WEIGHT = 1e-4;

/* Of the first component. Squares of less would soon underflow. */
static const float LEAST_LEFT = 1e-12F;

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

/* For each node, the length up to which its edges are its nearest. Free with g_free. */
static float *near_lengths(const Graph *graph)
{
    float *least = array_new(float, (graph->node_count * NEAREST_EDGES));
    for (size_t i = 0; i < graph->node_count * NEAREST_EDGES; i++)
        least[i] = INFINITY;
    for (size_t i = 0; i < 2 * graph->edge_count; i++) {
        const Edge edge = graph->edges[i / 2];
        float *rising = least + (size_t)(i % 2 ? edge.to : edge.from) * NEAREST_EDGES;
        float length = edge.length;
        for (size_t rank = 0; rank < NEAREST_EDGES; rank++) {
            const float held = rising[rank];
            rising[rank] = MIN(held, length);
            length = MAX(held, length);
        }
    }
    for (size_t node = 0; node < graph->node_count; node++)
        least[node] = least[(node + 1) * NEAREST_EDGES - 1];
    return least;
}

/* The margin keeps edges that tie together, however they were rounded. */
static double weight_of(Edge edge, double width, const float *near)
{
    const bool is_near = edge.length <= 1.0001F * MAX(near[edge.from], near[edge.to]);
    return fmax(exp(-pow(edge.length, 2) / width), is_near ? LEAST_NEAR_WEIGHT : LEAST_WEIGHT);
}

/* Each point also has a weight of 1 with itself. */
static Cost cost_of(const Graph *graph, double alpha)
{
    const double width = WIDTH_SHARE * laplacian_heat_width(graph);
    g_autofree float *near = near_lengths(graph);
    const Edge *end = graph->edges + graph->edge_count;
    g_autofree double *factors = array_new0(double, graph->node_count);
    for (const Edge *edge = graph->edges; edge < end; edge++) {
        const double weight = weight_of(*edge, width, near);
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
                           weight_of(*edge, width, near) * factors[edge->from] * factors[edge->to]);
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
        if (dim == 0 && steps > 1 && fabsf(left) < LEAST_LEFT)
            return fail(error, ERROR_USAGE,
                        NAMING("steps") " cannot be %d: by then the walk has forgotten where it "
                                        "started, and all points fall together; give fewer",
                        steps);
        for (size_t row = 0; row < modes.rows; row++)
            matrix_row(modes, row)[dim] *= left;
    }
    /* Again, since the components now have different sizes. */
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
