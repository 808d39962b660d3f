/* A patch is a point's neighbours, taken as a flat piece of the manifold. */
#pragma once

#include "manifold/embedder.h"

/* The lower triangle of the inner products of some points, `count` by `count`, measured from
 * `origin`. Free with g_free. */
double *patch_gram(const EmbeddingInput *input, const int *members, size_t count, size_t origin);

/* The weights, with any sum, of the mean of the members that comes nearest to the origin. False if
 * the products are not finite. */
bool patch_weights(const double *gram, size_t count, double *weights);

/* As an Embedder's `place`: a new point is the same weighted mean of its neighbours in the
 * embedding as among the points. */
bool patch_place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error);
