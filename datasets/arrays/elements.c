#include "datasets/arrays/elements.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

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
    array.content = converter_for(storage) ? ARRAY_NUMBERS : ARRAY_OTHER;
    array.fits_floats = storage.size <= (storage.kind == 'f' ? 4 : 2);
    return g_memdup2(&array, sizeof array);
}

size_t column_major_place(const size_t *shape, size_t rank, size_t row)
{
    size_t place = 0;
    for (size_t axis = MAX(rank, 1) - 1; axis-- > 0;) {
        place = place * shape[axis] + row % shape[axis];
        row /= shape[axis];
    }
    return place;
}

void array_numbers_free(ArrayNumbers *numbers)
{
    g_bytes_unref(numbers->bytes);
    if (numbers->descriptor >= 0)
        close(numbers->descriptor);
    g_free(numbers);
}

static void get_from_file(ArrayNumbers *numbers, size_t first, size_t count, double *values)
{
    const size_t size = numbers->storage.size;
    g_autofree char *bytes = g_malloc(count * size);
    if (pread(numbers->descriptor, bytes, count * size, (off_t)(numbers->start + first * size)) ==
        (ssize_t)(count * size)) {
        converter_for(numbers->storage)(bytes, size, count, values);
        return;
    }
    numbers->has_failed = true;
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
}

void array_numbers_get(ArrayNumbers *numbers, size_t first, size_t count, double *values)
{
    if (!numbers->bytes) {
        get_from_file(numbers, first, count, values);
        return;
    }
    const ArrayInfo *array = numbers->array;
    const size_t size = numbers->storage.size;
    const char *bytes = g_bytes_get_data(numbers->bytes, NULL);
    Converter *convert = converter_for(numbers->storage);
    if (!numbers->storage.is_column_major) {
        convert(bytes + first * size, size, count, values);
        return;
    }
    for (size_t done = 0, run = 0; done < count; done += run) {
        const size_t row = (first + done) / array->cols, col = (first + done) % array->cols;
        const size_t place = column_major_place(array->shape, array->rank, row) + col * array->rows;
        run = MIN(array->cols - col, count - done);
        convert(bytes + place * size, array->rows * size, run, values + done);
    }
}

bool array_numbers_check(const ArrayNumbers *numbers, GError **error)
{
    return !numbers->has_failed ||
           fail(error, ERROR_DATA, "%s could not be read to its end; was it changed meanwhile?",
                numbers->path);
}
