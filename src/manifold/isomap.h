/* Isomap (Tenenbaum et al. 2000): classical scaling of the shortest paths in a graph. */
#pragma once

#include "manifold/graph/geodesic.h"
#include "manifold/scaling.h"

/* Embeds a connected graph from `landmarks` nodes spread evenly over it, or exactly. */
bool isomap_embed(const Geodesics *geodesics, size_t landmarks, uint64_t seed, const Work *work,
                  Embedding *embedding, GError **error);
