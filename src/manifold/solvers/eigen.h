/* The eigenvectors of symmetric matrices. This is the folder's one entry point: each function takes
 * a matrix in one form, and picks the solver that suits it. */
#pragma once

#include "base/matrix.h"
#include "base/work.h"

/* Replaces a packed matrix, of which it reads the lower triangle, by all its eigenvectors, one a
 * row, by rising value. It cannot be cancelled. */
bool eigen_all(double *symmetric, size_t size, double *values, GError **error);

/* The largest eigenvalues, with their eigenvectors. */
typedef struct Eigen {
    Matrix vectors; /* one unit vector a row, by falling value */
    double *values;
} Eigen;

void eigen_clear(Eigen *eigen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Eigen, eigen_clear)

/* `count` of them, at most the matrix's size. Both triangles must be set. */
bool eigen_of_matrix(Matrix symmetric, size_t count, const Work *work, Eigen *eigen,
                     GError **error);

/* The same from a packed matrix that it destroys, of which it reads the lower triangle. Only for
 * small matrices, since it cannot be cancelled. */
bool eigen_of_small(double *symmetric, size_t size, size_t count, Eigen *eigen, GError **error);

enum { OPERATOR_BLOCK = 32, OPERATOR_MAX_COUNT = 24, OPERATOR_MIN_SIZE = 640 };

/* A matrix that is known only by its products with OPERATOR_BLOCK vectors at a time. */
typedef struct Operator {
    size_t size; /* at least OPERATOR_MIN_SIZE */
    /* Sets each row of `products` to the matrix times that row of `vectors`. */
    bool (*apply)(void *context, Matrix vectors, Matrix products, GError **error);
    void *context;
} Operator;

/* `guess` has up to OPERATOR_BLOCK rows that lie near the answer, or none. */
bool eigen_of_operator(const Operator *matrix, size_t count, Matrix guess, const Work *work,
                       Eigen *eigen, GError **error);
size_t eigen_of_operator_bytes(size_t size);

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
    bool is_laplacian; /* a normalized one, whose terms are the edges */
} Cost;

/* With room for that many terms and members, and none set. */
Cost cost_new(size_t size, size_t term_count, size_t member_count);
void cost_clear(Cost *cost);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cost, cost_clear)

/* Sets `vectors`, [count][size], to the unit vectors that cost least, by rising cost. */
bool eigen_of_cost(const Cost *cost, size_t count, const Work *work, double *vectors,
                   GError **error);

/* What the solvers need beside the matrix and its factor. */
size_t eigen_of_cost_bytes(size_t size, size_t count);
