/* Writing arrays for numpy.load, as .npz, or for MATLAB and Octave, as .mat. */
#pragma once

#include "datasets/arrays/array_file.h"

/* The elements are in C's order, and in just one of the last four fields. */
typedef struct NamedArray {
    const char *name;
    size_t rank, shape[ARRAY_MAX_RANK];
    const Matrix *floats; /* matrices, each with the next rows */
    const double *doubles;
    const int64_t *integers;
    const char *const *texts;
} NamedArray;

size_t named_array_count(const NamedArray *array);

/* About how large a file of them is. */
size_t arrays_bytes(const NamedArray *arrays, size_t count);

/* Fails unless the name ends in .npz or .mat. */
bool arrays_check_name(const char *path, GError **error);

/* Writes the file at `path`, in the format that `name` ends in. Messages call it that. */
bool arrays_write(const NamedArray *arrays, size_t count, const char *path, const char *name,
                  GError **error);
