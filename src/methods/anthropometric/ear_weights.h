/* From body measures to a weight for each training ear. */
#pragma once

#include "methods/method.h"
#include "regression/kernel_ridge.h"

/* A new matrix, [listener and ear][training ear]: see kernel_ridge_weights. Each ear is predicted
 * from the inputs that it has, and from nothing of the others. With none, its weights are zero, and
 * its place in `has_inputs` is false. It stops early if the work is cancelled. */
Matrix ear_weights(const Problem *problem, size_t ears, const TargetProducts *targets,
                   bool *has_inputs);
