/* Classical multidimensional scaling of the geodesics between all pairs of nodes. */
#pragma once

#include "manifold/embedding.h"
#include "manifold/graph/geodesic.h"

/* Improves `coordinates`, [place][EMBEDDING_DIMS], from an estimate to the exact answer. The graph
 * is connected and has at least LANCZOS_MIN_SIZE nodes. */
bool exact_mds(const Geodesics *geodesics, const Work *work, Matrix coordinates, GError **error);

/* What exact_mds allocates. */
size_t exact_mds_bytes(size_t node_count);
