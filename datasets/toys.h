/* Small manifolds in three dimensions whose true shape is known, for teaching. */
#pragma once

#include "base/matrix.h"

typedef enum { TOY_SWISS_ROLL, TOY_S_CURVE, TOY_HELIX, TOY_FILE } ToyShape;

/* A new matrix of `count` points. Sets along[i] to how far along the shape point i lies. `noise` is
 * a standard deviation; every shape is about 25 units across. */
Matrix toy_points(ToyShape shape, size_t count, double noise, uint64_t seed, float *along);
