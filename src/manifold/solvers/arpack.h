/* Leading eigenvectors in double precision, from ARPACK, which asks for one product at a time. */
#pragma once

#include "base/work.h"

typedef struct VectorOperator {
    size_t size;
    bool (*apply)(void *context, const double *vector, double *product, GError **error);
    void *context;
} VectorOperator;

/* Sets `vectors`, [count][size], by falling value. The matrix is positive semidefinite, and far
 * larger than `count`. Fails with ERROR_NUMERIC if `max_products` are not enough. */
bool arpack(const VectorOperator *matrix, size_t count, size_t max_products, const Work *work,
            double *vectors, GError **error);

/* What arpack allocates. */
size_t arpack_bytes(size_t size, size_t count);
