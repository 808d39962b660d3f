/* How a file stores the elements of an array. Private to the readers in this folder. */
#pragma once

#include "datasets/arrays/array_file.h"

/* Texts are names and labels, so these are ample. */
enum { MOST_ARRAYS = 1000, MOST_TEXT_BYTES = 1 << 28 };

typedef struct Storage {
    char kind;   /* NumPy's letter: f, i, u, b for Boolean, U for UTF-32, S for bytes */
    size_t size; /* of one element, in bytes */
    bool is_swapped, is_column_major;
} Storage;

/* Gives the next so many bytes, which are valid until the next call and may be changed. */
typedef char *ByteSource(void *context, size_t size, GError **error);

/* Whether elements_scan can read it. */
bool storage_is_numeric(Storage storage);

/* Takes the name, and sets all that follows from the shape. NULL if that is too large to count. */
ArrayInfo *array_info_new(char *name, const size_t *shape, size_t rank, Storage storage);

bool elements_scan(const ArrayInfo *array, Storage storage, ByteSource *source, void *bytes,
                   ArraySink *sink, void *context, GError **error);

/* One of the kinds of file. Each function names the file in its errors. */
typedef struct ArrayReader {
    bool (*list)(ArrayFile *file, GError **error);
    bool (*scan)(const ArrayFile *file, const ArrayInfo *array, ArraySink *sink, void *context,
                 GError **error);
    GStrv (*read_texts)(const ArrayFile *file, const ArrayInfo *array, GError **error);
} ArrayReader;

extern const ArrayReader NUMPY_READER, MATLAB_READER;
