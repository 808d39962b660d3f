/* Sparse symmetric positive definite systems, in double precision. */
#pragma once

#include "base/work.h"

#include <suitesparse/cholmod.h>

/* The factor of matrix + shift * I, for cholmod_solve and cholmod_free_factor. The matrix is packed
 * and holds both triangles. Fails before the long part if there is no memory for the factor.
 * `clusters` may be NULL; they are as in a Graph. */
cholmod_factor *sparse_cholesky(const cholmod_sparse *matrix, const uint32_t *clusters,
                                double shift, cholmod_common *common, const Work *work,
                                GError **error);

/* What to report when CHOLMOD gives nothing back. Always false. */
bool sparse_fail(GError **error);
