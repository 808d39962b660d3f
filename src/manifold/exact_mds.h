/* Classical multidimensional scaling of the distances between all pairs of points. */
#pragma once

#include "manifold/distance_source.h"
#include "manifold/embedding.h"

/* Replaces an estimate, [point][EMBEDDING_DIMS], by the first `dims` exact components. There are at
 * least OPERATOR_MIN_SIZE points. */
bool exact_mds(const DistanceSource *source, size_t dims, const Work *work, Matrix *coordinates,
               GError **error);

/* What exact_mds allocates. */
size_t exact_mds_bytes(size_t node_count);
