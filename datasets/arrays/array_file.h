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

/* Takes `count` numbers of one row, from the column `first` on. */
typedef void ArraySink(void *context, size_t row, size_t first, const double *values, size_t count);

/* Gives every number to the sink once, in no fixed order. Of a NumPy file it holds only a small
 * part at a time. */
bool array_scan(const ArrayFile *file, const ArrayInfo *array, ArraySink *sink, void *context,
                GError **error);

/* These read a whole array, and fail at once if it would not fit in the memory. */

/* Sets a new matrix of its rows and columns. */
bool array_read_matrix(const ArrayFile *file, const ArrayInfo *array, Matrix *matrix,
                       GError **error);

/* In C's order. Free with g_free. */
double *array_read_numbers(const ArrayFile *file, const ArrayInfo *array, GError **error);

/* A text for each element, in UTF-8. Numbers are written out. */
GStrv array_read_texts(const ArrayFile *file, const ArrayInfo *array, GError **error);
