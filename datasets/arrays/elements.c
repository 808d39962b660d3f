#include "datasets/arrays/elements.h"

#include <math.h>
#include <string.h>

/* A piece stays in the cache. Of a column-major array, so many columns make a row's part fill whole
 * cache lines. */
enum { PIECE_ELEMENTS = 1 << 15, PIECE_COLUMNS = 32 };

typedef void Converter(const char *bytes, size_t step, size_t count, double *values);

/* The loop with a constant step is the one that the compiler makes vectors of. */
#define DEFINE_CONVERTER(type, value)                                                              \
    static void convert_##type(const char *bytes, size_t step, size_t count, double *values)       \
    {                                                                                              \
        type element;                                                                              \
        for (size_t i = 0; step == sizeof element && i < count; i++) {                             \
            memcpy(&element, bytes + i * sizeof element, sizeof element);                          \
            values[i] = (value);                                                                   \
        }                                                                                          \
        for (size_t i = 0; step != sizeof element && i < count; i++) {                             \
            memcpy(&element, bytes + i * step, sizeof element);                                    \
            values[i] = (value);                                                                   \
        }                                                                                          \
    }

typedef uint16_t Half;

/* IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction. */
static double value_of_half(Half bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = ldexp(exponent ? fraction + 1024 : 2 * fraction, exponent - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

DEFINE_CONVERTER(Half, value_of_half(element))
DEFINE_CONVERTER(float, element)
DEFINE_CONVERTER(double, element)
DEFINE_CONVERTER(int8_t, element)
DEFINE_CONVERTER(int16_t, element)
DEFINE_CONVERTER(int32_t, element)
DEFINE_CONVERTER(int64_t, (double)element)
DEFINE_CONVERTER(uint8_t, element)
DEFINE_CONVERTER(uint16_t, element)
DEFINE_CONVERTER(uint32_t, element)
DEFINE_CONVERTER(uint64_t, (double)element)

static Converter *converter_for(Storage storage)
{
    static const struct {
        char kind;
        size_t size;
        Converter *convert;
    } converters[] = {
        {'f', 2, convert_Half},     {'f', 4, convert_float},    {'f', 8, convert_double},
        {'i', 1, convert_int8_t},   {'i', 2, convert_int16_t},  {'i', 4, convert_int32_t},
        {'i', 8, convert_int64_t},  {'u', 1, convert_uint8_t},  {'u', 2, convert_uint16_t},
        {'u', 4, convert_uint32_t}, {'u', 8, convert_uint64_t}, {'b', 1, convert_uint8_t}};
    for (size_t i = 0; i < G_N_ELEMENTS(converters); i++) {
        if (converters[i].kind == storage.kind && converters[i].size == storage.size)
            return converters[i].convert;
    }
    return NULL;
}

bool storage_is_numeric(Storage storage)
{
    return converter_for(storage) != NULL;
}

ArrayInfo *array_info_new(char *name, const size_t *shape, size_t rank, Storage storage)
{
    /* An empty axis must not hide an overflow in the others. */
    size_t room = MAX(storage.size, sizeof(double));
    bool can_count = rank <= ARRAY_MAX_RANK;
    ArrayInfo array = {.name = name, .rank = rank, .count = 1, .rows = 1, .cols = 1};
    for (size_t axis = 0; can_count && axis < rank; axis++) {
        can_count = g_size_checked_mul(&room, room, MAX(shape[axis], 1)) && room < SIZE_MAX / 64;
        array.rows = array.count;
        array.cols = array.shape[axis] = shape[axis];
        array.count *= shape[axis];
    }
    if (!can_count) {
        g_free(name);
        return NULL;
    }
    array.content = storage_is_numeric(storage) ? ARRAY_NUMBERS : ARRAY_OTHER;
    array.fits_floats = storage.size <= (storage.kind == 'f' ? 4 : 2);
    return g_memdup2(&array, sizeof array);
}

static char *next_elements(Storage storage, ByteSource *source, void *bytes, size_t count,
                           GError **error)
{
    char *piece = source(bytes, count * storage.size, error);
    for (size_t i = 0; piece && storage.is_swapped && i < count; i++) {
        for (char *low = piece + i * storage.size, *high = low + storage.size - 1; low < high;) {
            const char byte = *low;
            *low++ = *high;
            *high-- = byte;
        }
    }
    return piece;
}

/* The row in C's order of the one that comes at `place` when the first axis changes fastest. */
static size_t row_at(const ArrayInfo *array, size_t place)
{
    if (array->rank == 2)
        return place;
    size_t row = 0;
    for (size_t axis = 0; axis + 1 < array->rank; axis++) {
        row = row * array->shape[axis] + place % array->shape[axis];
        place /= array->shape[axis];
    }
    return row;
}

static bool scan_columns(const ArrayInfo *array, Storage storage, ByteSource *source, void *bytes,
                         ArraySink *sink, void *context, GError **error)
{
    Converter *convert = converter_for(storage);
    double values[PIECE_COLUMNS];
    for (size_t first = 0; first < array->cols; first += PIECE_COLUMNS) {
        const size_t count = MIN(PIECE_COLUMNS, array->cols - first);
        const char *piece = next_elements(storage, source, bytes, count * array->rows, error);
        if (!piece)
            return false;
        for (size_t place = 0; place < array->rows; place++) {
            convert(piece + place * storage.size, array->rows * storage.size, count, values);
            sink(context, row_at(array, place), first, values, count);
        }
    }
    return true;
}

bool elements_scan(const ArrayInfo *array, Storage storage, ByteSource *source, void *bytes,
                   ArraySink *sink, void *context, GError **error)
{
    if (storage.is_column_major && array->rows > 1 && array->count > 0)
        return scan_columns(array, storage, source, bytes, sink, context, error);
    Converter *convert = converter_for(storage);
    g_autofree double *values = g_new(double, PIECE_ELEMENTS);
    for (size_t start = 0; start < array->count; start += PIECE_ELEMENTS) {
        const size_t length = MIN(PIECE_ELEMENTS, array->count - start);
        const char *piece = next_elements(storage, source, bytes, length, error);
        if (!piece)
            return false;
        convert(piece, storage.size, length, values);
        for (size_t done = 0, count = 0; done < length; done += count) {
            const size_t first = (start + done) % array->cols;
            count = MIN(array->cols - first, length - done);
            sink(context, (start + done) / array->cols, first, values + done, count);
        }
    }
    return true;
}
