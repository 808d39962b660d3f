#include "manifold/embedder.h"

enum { USUAL_NEIGHBOURS = 10 };

size_t embedder_default_neighbours(const Embedder *embedder, size_t count)
{
    const size_t own = embedder->default_neighbours;
    return MIN(own ? own : USUAL_NEIGHBOURS, count - 1);
}

size_t embedder_k_neighbours(const EmbeddingOptions *options)
{
    return options->neighbours;
}
