/* What LLE, LTSA and Laplacian eigenmaps share: each builds a sparse quadratic cost from the
 * points' neighbourhoods, and takes as coordinates the unit vectors that cost least. */
#pragma once

#include "manifold/embedder.h"
#include "manifold/graph/adjacency.h"

/* The matrix S = sum of t t' over some sparse vectors t, the terms; or else diagonal - S. It is
 * positive semidefinite, and every point is in some term. */
typedef struct Cost {
    size_t size, term_count;
    int *starts; /* term i has the members and values from starts[i] up to starts[i + 1] */
    int *members;
    double *values;
    double *diagonal; /* optional */

    /* A vector that costs nothing, which is left out, and by which the coordinates are divided. It
     * starts as ones. */
    double *trivial;

    /* Set if no eigenvalue exceeds 2, and plain products should find the least ones quickly. */
    bool prefers_products;

    /* Optional, and only for speed: the graph's own. They make a factor dense. */
    const uint32_t *clusters;
    bool is_laplacian; /* a normalized one, whose terms are the links */
} Cost;

/* With room for that many terms and members, and none set. */
Cost cost_new(size_t size, size_t term_count, size_t member_count);
void cost_clear(Cost *cost);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cost, cost_clear)

/* Sets `dims` components by rising cost. They are centred and share one scale, which gives the
 * eigenvectors the trivial vector's length, so that their variances are about 1. */
bool spectral_embed(const Cost *cost, const EmbeddingInput *input, size_t dims, const Work *work,
                    Embedding *embedding, GError **error);

/* About what a cost and spectral_embed need, where `terms_each` terms a point have about `members`
 * members each. The factor's true size is checked again once it is known. */
size_t spectral_bytes(size_t count, size_t terms_each, size_t members, size_t dims);

/* For each point, arcs to the neighbours that it picks and along the links that joined the graph;
 * or along all its links, if the graph was ready-made. */
Adjacency spectral_neighbourhoods(const EmbeddingInput *input);
