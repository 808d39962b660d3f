/* Numeric arrays from MATLAB files. Any thread may call this. */
#pragma once

#include "base/error.h"

typedef struct MatArray {
    const char *name;
    size_t dims[3]; /* those past the array's rank are 1 */
    double *values; /* column-major */
} MatArray;

/* Reads the arrays that are named in `arrays`. Clear them whether it fails or not. */
bool matfile_read(const char *path, MatArray *arrays, size_t count, GError **error);
void matfile_clear(MatArray *arrays, size_t count);
