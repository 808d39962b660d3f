/* What the methods share in placing new points by their neighbours. */
#pragma once

#include "manifold/embedder.h"

/* Sets edges from each of `fresh` to its `wanted` nearest among `fitted`, or to all of them, the
 * nearest first. Fails only if cancelled. */
bool placing_nearest_edges(DistanceKind metric, const Points *fitted, const Points *fresh,
                           size_t wanted, const Work *work, Adjacency *edges, GError **error);

/* Sets one point's position, which starts as zeros, from its edges by rising length.
 * Called from any thread. */
typedef void PlaceFunc(const void *context, const Arc *near, size_t count, double *position);

/* Does that for each new point, except that one at no distance from a fitted point goes on it. */
bool placing_each(const PlacingJob *job, PlaceFunc *place, const void *context, const Work *work,
                  Embedding *placed, GError **error);

/* Sets a padded row to the neighbours' weighted mean. Those that lie apart from most count less, so
 * that a point does not start in the gap between two clusters. */
void placing_start(Matrix fitted, const Arc *near, const float *weights, size_t count,
                   float *start);
