/* From an embedding back to the original space. */
#pragma once

#include "base/matrix.h"
#include "base/work.h"

/* Sets each row of `out` to the mean of the `count` points whose `coordinates` lie nearest to that
 * row of `queries`, weighted by inverse distance (Grijalva et al. 2016, equation 1, with weights
 * that sum to 1). Only as many coordinates are used as the queries have. `out` has as many
 * columns as the points. */
bool reconstruct(const Points *points, Matrix coordinates, Matrix queries, size_t count,
                 const Work *work, Matrix out, GError **error);
