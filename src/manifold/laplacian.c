/* Laplacian eigenmaps (Belkin and Niyogi 2003): the coordinates are those that differ least along
 * the graph's edges. As in scikit-learn, an edge weighs 1 if both ends pick it and 1/2 if one does,
 * whatever its length, and the Laplacian is normalized by the degrees. In a ready-made graph, whose
 * edges need not be short, an edge's weight is the paper's heat kernel of its length. */
#include "manifold/laplacian.h"

#include "base/memory.h"
#include "manifold/patch.h"

#include <math.h>

/* Of the heat kernel: a long edge still holds the graph together. */
static const float LEAST_WEIGHT = 0.01F;

/* scikit-learn counts a point among its own K neighbours. */
static size_t neighbour_count(const EmbeddingOptions *options)
{
    return MAX(options->neighbours, 2) - 1;
}

/* A graph that takes fewer hops to cross than a sheet of as many nodes is more like a solid. Its
 * factor is dense, and products spread over it quickly. */
static bool is_compact(const Graph *graph)
{
    const size_t count = graph->node_count;
    g_auto(Adjacency) edges = adjacency_of(graph->edges, graph->edge_count, count);
    g_autofree uint32_t *queue = array_new0(uint32_t, count), *hops = array_new(uint32_t, count);
    adjacency_explore(&edges, count, queue, 1, hops);
    queue[0] = queue[count - 1];
    adjacency_explore(&edges, count, queue, 1, hops);
    return pow(hops[queue[count - 1]], 2) < 0.25 * (double)count;
}

double laplacian_heat_width(const Graph *graph)
{
    double sum = 0;
    for (size_t i = 0; i < graph->edge_count; i++)
        sum += (double)graph->edges[i].length * graph->edges[i].length;
    return sum > 0 ? sum / (double)graph->edge_count : 1;
}

static double heat_weight(float length, double width)
{
    return MAX(expf((float)(-length * length / width)), LEAST_WEIGHT);
}

Cost laplacian_new(size_t node_count, size_t edge_count)
{
    Cost cost = cost_new(node_count, edge_count, 2 * edge_count);
    cost.term_count = 0;
    return cost;
}

void laplacian_add_edge(Cost *cost, uint32_t from, uint32_t to, double weight)
{
    const int first = cost->starts[cost->term_count++];
    cost->starts[cost->term_count] = first + 2;
    cost->members[first] = (int)from;
    cost->members[first + 1] = (int)to;
    cost->values[first] = sqrt(weight);
    cost->values[first + 1] = -sqrt(weight);
}

static Cost cost_of_picks(const EmbeddingInput *input)
{
    const size_t count = input->points.count;
    g_auto(Adjacency) picks = neighbourhoods_of(input, input->join_count);
    Cost cost = laplacian_new(count, picks.starts[count]);
    for (uint32_t node = 0; node < count; node++) {
        for (size_t arc = picks.starts[node]; arc < picks.starts[node + 1]; arc++)
            laplacian_add_edge(&cost, node, picks.arcs[arc].to, 1);
    }
    return cost;
}

static Cost cost_of_edges(const Graph *graph)
{
    const double width = laplacian_heat_width(graph);
    Cost cost = laplacian_new(graph->node_count, graph->edge_count);
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        laplacian_add_edge(&cost, edge->from, edge->to, heat_weight(edge->length, width));
    return cost;
}

void laplacian_normalize(Cost *cost, const Graph *graph, const double *loops)
{
    const size_t end = 2 * cost->term_count;
    g_autofree double *degrees = array_new0(double, cost->size);
    for (size_t i = 0; i < end; i++)
        degrees[cost->members[i]] += cost->values[i] * cost->values[i];
    for (size_t node = 0; node < cost->size; node++)
        cost->trivial[node] = sqrt(degrees[node] + (loops ? loops[node] : 0));
    for (size_t i = 0; i < end; i++)
        cost->values[i] /= cost->trivial[cost->members[i]];
    cost->is_laplacian = true;
    cost->clusters = graph->clusters;
    cost->prefers_products = cost->clusters || is_compact(graph);
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    g_auto(Cost) cost = input->neighbours ? cost_of_picks(input) : cost_of_edges(input->graph);
    laplacian_normalize(&cost, input->graph, NULL);
    return spectral_embed(&cost, input, options->dims, work, embedding, error);
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    return spectral_bytes(count, options->neighbours, 2, options->dims);
}

const Embedder EMBEDDER_LAPLACIAN = {
    .choice = {"laplacian", "Laplacian eigenmaps",
               "Keeps neighbours close, however long their edges"},
    .settings = SETTING_LIST(&SETTING_K),
    .is_nested = true,
    .omits_outliers = true,
    .neighbour_count = neighbour_count,
    .bytes = bytes,
    .embed = embed,
    .place = patch_place,
};
