/* The least eigenvectors of a cost, several at once, given a good guess at its inverse. */
#pragma once

#include "manifold/solvers/eigen.h"

/* Vectors lie side by side, [point][vector], in groups of this many. */
#define BLOCK_LANES ((size_t)8)

typedef struct Preconditioner {
    /* Multiplies `width` vectors by about the cost's inverse, in place. */
    bool (*apply)(void *context, double *block, size_t width, GError **error);
    void *context;
} Preconditioner;

/* Sets `vectors`, [count][size], by rising eigenvalue. The cost has no diagonal. Fails with
 * ERROR_NUMERIC if the preconditioner is not good enough. */
bool lobpcg(const Cost *cost, const Preconditioner *preconditioner, size_t count, const Work *work,
            double *vectors, GError **error);

/* What lobpcg allocates. */
size_t lobpcg_bytes(size_t size, size_t count);
