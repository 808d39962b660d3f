/* Principal components in double precision, for points whose scales lie too far
 * apart for pca.h. */
#pragma once

#include "base/work.h"
#include "manifold/embedding.h"

/* Sets the coordinates and remainders to the leading `dims` principal components of `values`,
 * [count][columns], which it destroys. Each is accurate beside its own size, however much larger
 * the ones before it are. If the embedding has a Pca with that many axes, they are replaced too. */
bool double_components(double *values, size_t count, size_t columns, size_t dims, const Work *work,
                       Embedding *embedding, GError **error);

/* Places new points on the axes of such an embedding of `fitted_points`. */
void double_project(const Embedding *fitted, const DoublePoints *fitted_points,
                    const DoublePoints *points, Embedding *placed);
