/* Where the optimizers start. Each function makes a new matrix with a row for each point. */
#pragma once

#include "manifold/embedder.h"
#include "manifold/optimizers/affinity.h"

/* The leading principal components, scaled alike so that the first has unit variance. Columns that
 * the points cannot fill are zero. */
bool start_principal(const Points *points, size_t dims, const Work *work, Matrix *start,
                     GError **error);

/* Roughly the Laplacian eigenmap of the affinities, with each edge that joined the input's graph as
 * a further tie of weight 1. Too few points for that get their principal components. */
bool start_spectral(const EmbeddingInput *input, const Affinities *affinities, size_t dims,
                    uint64_t seed, const Work *work, Matrix *start, GError **error);

size_t start_bytes(size_t count, size_t dims);

/* Scales the values and adds Gaussian noise, which parts points that start in one place. */
void start_shake(Matrix start, float scale, double deviation, uint64_t seed);
