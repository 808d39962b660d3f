/* Reading arrays from NumPy's .npy and .npz files and from MATLAB's .mat files. Numbers may be of
 * any real type, order and endianness. Nothing in a file is ever run, so pickles are refused. Any
 * thread may call this. */
#pragma once

#include "base/error.h"
#include "base/matrix.h"

enum { ARRAY_MAX_RANK = 8 };

typedef enum {
    ARRAY_NUMBERS,
    ARRAY_TEXTS,
    ARRAY_OTHER, /* pickles, records, complex numbers and the like, which cannot be read */
} ArrayContent;

/* What is known of an array before it is read. */
typedef struct ArrayInfo {
    char *name; /* empty in a .npy file */
    ArrayContent content;
    const char *description; /* of other content, such as "complex numbers" */
    bool fits_floats;        /* its type has no number that a float cannot hold exactly */
    size_t rank, shape[ARRAY_MAX_RANK];
    size_t count;      /* of elements */
    size_t rows, cols; /* as a matrix: all axes but the last, in C's order; and the last */
} ArrayInfo;

typedef struct ArrayFile {
    char *path;
    GPtrArray *arrays; /* of ArrayInfo, in the file's order */
} ArrayFile;

/* Whether the name ends in .npy, .npz or .mat. */
bool array_file_is_named(const char *path);

/* Lists what a file holds, and reads none of it. The name's ending says which kind it is. */
ArrayFile *array_file_open(const char *path, GError **error);
void array_file_free(ArrayFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArrayFile, array_file_free)

/* NULL if it has none of this name. */
const ArrayInfo *array_file_find(const ArrayFile *file, const char *name);

/* The same, but that is a failure, which names the arrays that it has. */
const ArrayInfo *array_file_require(const ArrayFile *file, const char *name, GError **error);

/* Such as "[35, 2, 1250]". Free with g_free. */
char *array_shape_text(const size_t *shape, size_t rank);

/* An array's numbers, as the file stores them. Opening fails at once if they would not fit in the
 * memory. The long rows of a .npy file take none: they are read when they are asked for. */
typedef struct ArrayNumbers ArrayNumbers;

ArrayNumbers *array_numbers_open(const ArrayFile *file, const ArrayInfo *array, GError **error);
void array_numbers_free(ArrayNumbers *numbers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArrayNumbers, array_numbers_free)

/* Sets `count` values, from the element `first` on in C's order. Threads may ask at once. */
void array_numbers_get(ArrayNumbers *numbers, size_t first, size_t count, double *values);

/* Fails if any values so far could not be read, and so were NAN. */
bool array_numbers_check(const ArrayNumbers *numbers, GError **error);

/* Takes `count` numbers of one row, from the column `first` on. */
typedef void ArraySink(void *context, size_t row, size_t first, const double *values, size_t count);

/* Gives each row to the sink. */
bool array_scan(const ArrayFile *file, const ArrayInfo *array, ArraySink *sink, void *context,
                GError **error);

/* These read a whole array, and fail at once if it would not fit in the memory. */

/* In C's order. Free with g_free. */
double *array_read_numbers(const ArrayFile *file, const ArrayInfo *array, GError **error);

/* A text for each element, in UTF-8. Numbers are written out. */
GStrv array_read_texts(const ArrayFile *file, const ArrayInfo *array, GError **error);
