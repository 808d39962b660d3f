/* Laplacian eigenmaps (Belkin and Niyogi 2003): the coordinates are those that differ least along
 * the graph's links. As in scikit-learn, a link weighs 1 if both ends pick it and 1/2 if one does,
 * whatever its length, and the Laplacian is normalized by the degrees. */
#include "base/memory.h"
#include "manifold/spectral.h"

#include <math.h>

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
    g_auto(Adjacency) links = adjacency_of(graph->edges, graph->edge_count, count);
    g_autofree uint32_t *queue = array_new0(uint32_t, count), *hops = array_new(uint32_t, count);
    adjacency_explore(&links, count, queue, 1, hops);
    queue[0] = queue[count - 1];
    adjacency_explore(&links, count, queue, 1, hops);
    return pow(hops[queue[count - 1]], 2) < 0.25 * (double)count;
}

/* Each pick is a term, and only the ratios of the weights matter. */
static Cost cost_of(const EmbeddingInput *input)
{
    const size_t count = input->points.count;
    g_auto(Adjacency) picks = spectral_neighbourhoods(input);
    Cost cost = cost_new(count, picks.starts[count], 2 * picks.starts[count]);
    int end = 0;
    for (size_t node = 0; node < count; node++) {
        for (size_t arc = picks.starts[node]; arc < picks.starts[node + 1]; arc++) {
            /* In a ready-made graph all picks are mutual, so one of each pair will do. */
            if (!input->neighbours && picks.arcs[arc].to < node)
                continue;
            cost.members[end++] = (int)node;
            cost.members[end++] = (int)picks.arcs[arc].to;
            cost.starts[end / 2] = end;
        }
    }
    cost.term_count = (size_t)end / 2;
    g_autofree double *degrees = array_new0(double, count);
    for (int i = 0; i < end; i++)
        degrees[cost.members[i]]++;
    for (size_t node = 0; node < count; node++)
        cost.trivial[node] = sqrt(degrees[node]);
    for (int i = 0; i < end; i++)
        cost.values[i] = (i % 2 ? -1 : 1) / cost.trivial[cost.members[i]];
    cost.prefers_products = is_compact(input->graph);
    return cost;
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    g_auto(Cost) cost = cost_of(input);
    return spectral_embed(&cost, &input->points, options->dims, work, embedding, error);
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    return spectral_bytes(count, options->neighbours, 2, options->dims);
}

const Embedder EMBEDDER_LAPLACIAN = {
    .choice = {"laplacian", "Laplacian eigenmaps",
               "Keeps linked points close, however long their links"},
    .settings = SETTING_LIST(&SETTING_K),
    .is_nested = true,
    .omits_outliers = true,
    .neighbour_count = neighbour_count,
    .bytes = bytes,
    .embed = embed,
};
