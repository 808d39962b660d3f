/* The least eigenvectors of a normalized Laplacian whose nodes lie in densely connected clusters.
 */
#pragma once

#include "manifold/solvers/eigen.h"

/* As lobpcg, for a cost that has clusters. It fails with ERROR_NUMERIC if they are too many
 * or too loosely connected to be of use. */
bool two_level_solve(const Cost *cost, size_t count, const Work *work, double *vectors,
                     GError **error);
