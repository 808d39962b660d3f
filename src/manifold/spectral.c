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
