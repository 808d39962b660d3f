/* Isomap in double precision, for outliers and far clusters. Their distances would leave nothing of
 * the other components in isomap.h's single precision. */
#pragma once

#include "manifold/embedder.h"

enum { DOUBLE_ISOMAP_MAX_LANDMARKS = 2048 };

bool double_isomap_is_needed(const EmbeddingInput *input);

/* As an Embedder's `embed`. It is exact only up to DOUBLE_ISOMAP_MAX_LANDMARKS points. */
bool double_isomap(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                   Embedding *embedding, GError **error);
