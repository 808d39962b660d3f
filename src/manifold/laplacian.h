/* The normalized Laplacian of a weighted graph, which Laplacian eigenmaps and diffusion maps
 * share. */
#pragma once

#include "manifold/spectral.h"

/* The mean squared length of the edges. */
double laplacian_heat_width(const Graph *graph);

/* With room for that many edges. Only the ratios of their weights matter. */
Cost laplacian_new(size_t node_count, size_t edge_count);
void laplacian_add_edge(Cost *cost, uint32_t from, uint32_t to, double weight);

/* After the last edge. `loops` is optional: the weight of an edge from each node to itself. */
void laplacian_normalize(Cost *cost, const Graph *graph, const double *loops);
