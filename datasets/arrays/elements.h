/* How a file stores the elements of an array. Private to the readers in this folder. */
#pragma once

#include "datasets/arrays/array_file.h"

#include <stdatomic.h>

/* Texts are names and labels, so these are ample. */
enum { MOST_ARRAYS = 1000, MOST_TEXT_BYTES = 1 << 28 };

typedef struct Storage {
    char kind;   /* NumPy's letter: f, i, u, b for Boolean, U for UTF-32, S for bytes */
    size_t size; /* of one element, in bytes */
    bool is_swapped, is_column_major;
} Storage;

struct ArrayNumbers {
    const char *path;
    const ArrayInfo *array;
    Storage storage;
    GBytes *bytes;  /* of all the elements, or NULL if they are still in this file: */
    int descriptor; /* or -1 */
    size_t start;   /* of the elements there */
    atomic_bool has_failed;
};

/* Where a row's first element is when the first axis changes fastest. */
size_t column_major_place(const size_t *shape, size_t rank, size_t row);

/* Takes the name, and sets all that follows from the shape. NULL if that is too large to count. */
ArrayInfo *array_info_new(char *name, const size_t *shape, size_t rank, Storage storage);

/* One of the kinds of file. Each function names the file in its errors. */
typedef struct ArrayReader {
    bool (*list)(ArrayFile *file, GError **error);
    bool (*load)(ArrayNumbers *numbers, GError **error); /* from its path and array */
    GStrv (*read_texts)(const ArrayFile *file, const ArrayInfo *array, GError **error);
} ArrayReader;

extern const ArrayReader NUMPY_READER, MATLAB_READER;
