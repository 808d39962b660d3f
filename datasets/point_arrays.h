/* Points from a NumPy or MATLAB file: one array's first axis counts them, and every vector that is
 * as long is a label. */
#pragma once

#include "datasets/csv/point_columns.h"

/* `wanted` names the array, or is empty. The options' lists have only numbers and ranges. */
PointTable *point_arrays_read(const char *path, const char *wanted, const PointOptions *options,
                              const Work *work, GError **error);
