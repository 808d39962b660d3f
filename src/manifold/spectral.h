/* What LLE, LTSA, Laplacian eigenmaps and diffusion maps share: each builds a sparse quadratic cost
 * from the points' neighbourhoods, and takes as coordinates the unit vectors that cost least. */
#pragma once

#include "manifold/embedder.h"

/* Sets `dims` components by rising cost. They are centred and share one scale, which gives the
 * eigenvectors the trivial vector's length, so that their variances are about 1. */
bool spectral_embed(const Cost *cost, const EmbeddingInput *input, size_t dims, const Work *work,
                    Embedding *embedding, GError **error);

/* About what a cost and spectral_embed need, where `terms_each` terms a point have about `members`
 * members each. The factor's true size is checked again once it is known. */
size_t spectral_bytes(size_t count, size_t terms_each, size_t members, size_t dims);
