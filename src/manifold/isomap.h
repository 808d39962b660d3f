/* Isomap (Tenenbaum et al. 2000): classical scaling of the shortest paths in a graph. */
#pragma once

#include "manifold/graph/geodesic.h"
#include "manifold/scaling.h"

/* Embeds a connected graph from `landmarks` nodes spread evenly over it, or exactly. */
bool isomap_embed(const Geodesics *geodesics, size_t landmarks, uint64_t seed, const Work *work,
                  Embedding *embedding, GError **error);

/* About what isomap_embed needs at its peak, with its graph of `edge_count` edges. */
size_t isomap_bytes(size_t node_count, size_t edge_count, size_t landmarks, size_t threads);
