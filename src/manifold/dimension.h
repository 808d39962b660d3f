/* The maximum-likelihood estimate of intrinsic dimension (Levina and Bickel 2004). */
#pragma once

#include "base/matrix.h"
#include "base/work.h"

/* From the 20 nearest neighbours of `samples` points taken at even steps, averaging the inverse
 * estimates as MacKay and Ghahramani advise. It is 0 if the points are too few or all alike. */
bool dimension_estimate(const Points *points, size_t samples, uint64_t seed, const Work *work,
                        double *dimension, GError **error);
