/* Classical scaling of the distances between the points themselves, with no graph.
 *
 * With `gamma` above 0, a distance d first becomes sqrt(2 - 2 exp(-gamma d^2)): the distance in the
 * feature space of that Gaussian kernel. Scaling those is kernel PCA (Williams 2002). */
#pragma once

#include "manifold/embedder.h"

/* More points than this are scaled from landmarks. */
enum { DIRECT_SCALING_EXACT_UP_TO = 16384, DIRECT_SCALING_LANDMARKS = 1024 };

bool direct_scaling_fit(const EmbeddingInput *input, double gamma, size_t dims, uint64_t seed,
                        const Work *work, Embedding *embedding, GError **error);

bool direct_scaling_place(const PlacingJob *job, double gamma, const Work *work, Embedding *placed,
                          GError **error);

/* As an Embedder's `bytes`. */
size_t direct_scaling_bytes(const EmbeddingOptions *options, size_t count, size_t threads);
