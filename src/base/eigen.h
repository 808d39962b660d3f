/* The largest eigenvalues of a symmetric matrix, with their eigenvectors. */
#pragma once

#include "base/matrix.h"
#include "base/work.h"

typedef struct Eigen {
    Matrix vectors; /* one unit vector a row, by falling value */
    double *values;
} Eigen;

void eigen_clear(Eigen *eigen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Eigen, eigen_clear)

/* `count` of them, at most the matrix's size. Both triangles must be set. */
bool eigen_of_matrix(Matrix symmetric, size_t count, const Work *work, Eigen *eigen,
                     GError **error);

/* Directly, from a packed size-by-size matrix that it destroys. Only for small matrices, since it
 * cannot be cancelled. It reads the lower triangle. */
bool eigen_of_small(double *symmetric, size_t size, size_t count, Eigen *eigen, GError **error);
