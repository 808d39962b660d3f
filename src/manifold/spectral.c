#include "manifold/spectral.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>

size_t spectral_bytes(size_t count, size_t terms_each, size_t members, size_t dims)
{
    /* These are the sizes on a sheet. In more dimensions a point is coupled to more others. */
    const size_t coupled = MIN(count, MAX(8 * members, 2 * terms_each));
    const size_t entries = count * (terms_each * members + coupled);
    const size_t factor = count * MIN(count / 2, members * members);
    return entries * (sizeof(int) + sizeof(double)) + factor * sizeof(double) +
           eigen_of_cost_bytes(count, dims);
}

bool spectral_embed(const Cost *cost, const EmbeddingInput *input, size_t dims, const Work *work,
                    Embedding *embedding, GError **error)
{
    work_begin(work, "embedding");
    const size_t size = cost->size, count = MIN(dims, size - 1);
    const Work quiet = work_quietly(work);
    const double length = cblas_dnrm2((int)size, cost->trivial, 1);
    g_autofree double *vectors = array_new0(double, (count * size));
    if (!eigen_of_cost(cost, count, &quiet, vectors, error))
        return false;
    embedding->coordinates = matrix_new(size, dims);
    for (size_t dim = 0; dim < count; dim++) {
        double *vector = vectors + dim * size, mean = 0;
        for (size_t i = 0; i < size; i++) {
            vector[i] *= length / cost->trivial[i];
            mean += vector[i] / (double)size;
        }
        for (size_t i = 0; i < size; i++)
            matrix_row(embedding->coordinates, i)[dim] = (float)(vector[i] - mean);
    }
    embedding_assess_directly(embedding, input->metric, &input->points);
    return true;
}

Adjacency spectral_neighbourhoods(const EmbeddingInput *input)
{
    const Graph *graph = input->graph;
    const size_t count = graph->node_count;
    if (!input->neighbours)
        return adjacency_of(graph->edges, graph->edge_count, count);
    g_auto(Adjacency) joins = adjacency_of(graph->edges + graph->edge_count - input->join_count,
                                           input->join_count, count);
    const size_t listed = input->neighbours->listed;
    const Adjacency all = {.starts = array_new0(size_t, count + 1),
                           .arcs = array_new(Arc, count * listed + 2 * input->join_count)};
    for (size_t node = 0, end = 0; node < count; node++) {
        const Ranked *picks = input->neighbours->lists + node * listed;
        for (size_t i = 0; i < listed; i++)
            all.arcs[end++] = (Arc){ranked_index(picks[i]), sqrtf(ranked_value(picks[i]))};
        for (size_t i = joins.starts[node]; i < joins.starts[node + 1]; i++)
            all.arcs[end++] = joins.arcs[i];
        all.starts[node + 1] = end;
    }
    return all;
}
