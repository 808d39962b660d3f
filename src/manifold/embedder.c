#include "manifold/embedder.h"

size_t embedder_k_neighbours(const EmbeddingOptions *options)
{
    return options->neighbours;
}
