/* UMAP's moves, as multiples of the gap from the other point, for a team of points at once.
 *
 * A move is a long chain of dependent steps. Each is taken for the whole team before the next, so
 * that the processor overlaps them. */
#pragma once

#include "manifold/optimizers/lanes.h"

#define TEAM_VECTORS ((size_t)8)
#define TEAM (TEAM_VECTORS * VEC_LANES)

/* Added to a squared distance, so that its log is finite. */
#define UMAP_LEAST_SQUARED 1e-12F

/* d^(2b), for a team's squared distances, which are below 1e18. */
INLINE void umap_powers(const Vec *squared, float b, Vec *powers)
{
    for (size_t v = 0; v < TEAM_VECTORS; v++)
        powers[v] = b * lanes_log2(squared[v] + UMAP_LEAST_SQUARED);
    for (size_t v = 0; v < TEAM_VECTORS; v++)
        powers[v] = lanes_exp2(powers[v]);
}

/* Up the gradient of the log of the similarity. */
INLINE void umap_attraction(const Vec *squared, float a, float b, Vec *factors)
{
    umap_powers(squared, b, factors);
    for (size_t v = 0; v < TEAM_VECTORS; v++)
        factors[v] =
            -2 * a * b * factors[v] / ((squared[v] + UMAP_LEAST_SQUARED) * (1 + a * factors[v]));
}

/* Up the gradient of the log of one less the similarity, softened near zero as in umap-learn. */
INLINE void umap_repulsion(const Vec *squared, float a, float b, Vec *factors)
{
    umap_powers(squared, b, factors);
    for (size_t v = 0; v < TEAM_VECTORS; v++)
        factors[v] = 2 * b / ((squared[v] + 1e-3F) * (1 + a * factors[v]));
}
