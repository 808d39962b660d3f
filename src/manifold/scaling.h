/* Classical multidimensional scaling: the coordinates whose Euclidean distances come nearest to
 * some given ones. Isomap, MDS and kernel PCA differ only in the distances that they give it. */
#pragma once

#include "manifold/distance_source.h"
#include "manifold/embedding.h"

enum { SCALING_ALL_LANDMARKS = 0 };

/* From `landmarks` points, spread evenly over the source's order, or exactly. It gives at least
 * `dims` components, and lists the landmarks unless every point is one. */
bool scaling_fit(const DistanceSource *source, size_t landmarks, size_t dims, uint64_t seed,
                 const Work *work, Embedding *embedding, GError **error);

/* About what scaling_fit needs at its peak. */
size_t scaling_bytes(size_t count, size_t landmarks, size_t threads);

/* To place new points, some fitted points are measured beside them: the anchors. */
size_t scaling_anchor_count(const Embedding *fitted);
size_t scaling_anchor(const Embedding *fitted, size_t index);

/* The source's origins are the fitted points. It leads to the new points and then to the anchors,
 * in floats. Sets the coordinates of the new points. */
bool scaling_place(const Embedding *fitted, const DistanceSource *source, const Work *work,
                   Embedding *placed, GError **error);
