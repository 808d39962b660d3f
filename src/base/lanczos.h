/* Leading eigenvectors of a symmetric matrix that is known only by its products.
 *
 * ARPACK asks for one product at a time, and each is a pass over gigabytes. This block method gets
 * 32 from a pass. */
#pragma once

#include "base/eigen.h"

enum { LANCZOS_BLOCK = 32, LANCZOS_MAX_COUNT = 24, LANCZOS_MIN_SIZE = 640 };

typedef struct Operator {
    size_t size; /* at least LANCZOS_MIN_SIZE */
    /* Sets each row of `products` to the matrix times that row of `vectors`. */
    bool (*apply)(void *context, Matrix vectors, Matrix products, GError **error);
    void *context;
} Operator;

/* `guess` has up to LANCZOS_BLOCK rows that lie near the answer, or none. */
bool lanczos(const Operator *matrix, size_t count, Matrix guess, const Work *work, Eigen *eigen,
             GError **error);

/* What lanczos allocates. */
size_t lanczos_bytes(size_t size);
