/* From body measurements to a weight for each training ear. */
#pragma once

#include "methods/anthropometric/inputs.h"
#include "methods/method.h"
#include "regression/kernel_ridge.h"

/* The direction at which a left ear hears what this ear does. */
INLINE size_t as_left_ear(const Grid *grid, Ear ear, size_t direction)
{
    return ear == EAR_LEFT ? direction : grid_mirror(grid, direction);
}

/* A new matrix, [listener and ear][training ear]: see kernel_ridge_weights. Each ear is predicted
 * from the inputs that it has, and from nothing of the others. With none, its weights are zero, and
 * its place in `has_inputs` is false. It stops early if the work is cancelled. */
Matrix ear_weights(const Problem *problem, OwnInputs own, size_t ears,
                   const TargetProducts *targets, bool *has_inputs);
