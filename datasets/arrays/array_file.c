#include "datasets/arrays/array_file.h"

#include "base/lists.h"
#include "base/memory.h"
#include "datasets/arrays/elements.h"
#include "datasets/destination.h"

#include <errno.h>
#include <sys/stat.h>

enum { MOST_NAMED = 12, NUMBER_TEXT_BYTES = 48 };

static const ArrayReader *reader_for(const char *path)
{
    return destination_ends_with(path, ".mat") ? &MATLAB_READER : &NUMPY_READER;
}

bool array_file_is_named(const char *path)
{
    return destination_ends_with(path, ".npy") || destination_ends_with(path, ".npz") ||
           destination_ends_with(path, ".mat");
}

static void array_info_free(void *data)
{
    ArrayInfo *array = data;
    g_free(array->name);
    g_free(array);
}

ArrayFile *array_file_open(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_null(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail_null(error, ERROR_DATA, "%s is not a regular file", path);
    g_autoptr(ArrayFile) file = g_new(ArrayFile, 1);
    *file = (ArrayFile){g_strdup(path), g_ptr_array_new_with_free_func(array_info_free)};
    if (!reader_for(path)->list(file, error))
        return NULL;
    if (file->arrays->len > MOST_ARRAYS)
        return fail_null(error, ERROR_DATA,
                         "%s has over %d arrays; save only those that are needed", path,
                         MOST_ARRAYS);
    return g_steal_pointer(&file);
}

void array_file_free(ArrayFile *file)
{
    g_free(file->path);
    g_ptr_array_unref(file->arrays);
    g_free(file);
}

const ArrayInfo *array_file_find(const ArrayFile *file, const char *name)
{
    for (size_t i = 0; i < file->arrays->len; i++) {
        const ArrayInfo *array = file->arrays->pdata[i];
        if (g_str_equal(array->name, name))
            return array;
    }
    return NULL;
}

const ArrayInfo *array_file_require(const ArrayFile *file, const char *name, GError **error)
{
    const ArrayInfo *array = array_file_find(file, name);
    if (array)
        return array;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < MIN(file->arrays->len, MOST_NAMED); i++)
        text_join(names, ", ", ((const ArrayInfo *)file->arrays->pdata[i])->name);
    return fail_null(error, ERROR_DATA, "%s has no array called %s; it has %s", file->path, name,
                     names->len > 0 ? names->str : "none with a name");
}

char *array_shape_text(const size_t *shape, size_t rank)
{
    GString *text = g_string_new("[");
    for (size_t axis = 0; axis < rank; axis++)
        g_string_append_printf(text, "%s%zu", axis > 0 ? ", " : "", shape[axis]);
    return g_string_free(g_string_append_c(text, ']'), false);
}

static char *title_of(const ArrayFile *file, const ArrayInfo *array)
{
    return *array->name ? g_strdup_printf("%s in %s", array->name, file->path)
                        : g_strdup(file->path);
}

static bool check_room(const ArrayFile *file, const ArrayInfo *array, size_t bytes, GError **error)
{
    g_autofree char *title = title_of(file, array);
    return memory_require(bytes, title, "save a smaller array", error);
}

ArrayNumbers *array_numbers_open(const ArrayFile *file, const ArrayInfo *array, GError **error)
{
    g_autofree char *title = title_of(file, array);
    if (array->content != ARRAY_NUMBERS)
        return fail_null(error, ERROR_DATA, "%s holds %s; save it as a plain array of real numbers",
                         title, array->content == ARRAY_TEXTS ? "text" : array->description);
    g_autoptr(ArrayNumbers) numbers = g_new(ArrayNumbers, 1);
    *numbers = (ArrayNumbers){.path = file->path, .array = array, .descriptor = -1};
    return reader_for(file->path)->load(numbers, error) ? g_steal_pointer(&numbers) : NULL;
}

bool array_scan(const ArrayFile *file, const ArrayInfo *array, ArraySink *sink, void *context,
                GError **error)
{
    g_autoptr(ArrayNumbers) numbers = array_numbers_open(file, array, error);
    if (!numbers || array->count == 0)
        return numbers != NULL;
    g_autofree double *values = g_new(double, array->cols);
    for (size_t row = 0; row < array->rows; row++) {
        array_numbers_get(numbers, row * array->cols, array->cols, values);
        sink(context, row, 0, values, array->cols);
    }
    return array_numbers_check(numbers, error);
}

double *array_read_numbers(const ArrayFile *file, const ArrayInfo *array, GError **error)
{
    g_autoptr(ArrayNumbers) numbers = array_numbers_open(file, array, error);
    if (!numbers || !check_room(file, array, array->count * sizeof(double), error))
        return NULL;
    g_autofree double *values = g_new(double, array->count + 1);
    array_numbers_get(numbers, 0, array->count, values);
    return array_numbers_check(numbers, error) ? g_steal_pointer(&values) : NULL;
}

GStrv array_read_texts(const ArrayFile *file, const ArrayInfo *array, GError **error)
{
    g_autofree char *title = title_of(file, array);
    if (array->content == ARRAY_OTHER)
        return fail_null(error, ERROR_DATA, "%s holds %s; save it as a plain array of strings",
                         title, array->description);
    if (!check_room(file, array, MIN(array->count, SIZE_MAX / 512) * NUMBER_TEXT_BYTES, error))
        return NULL;
    if (array->content == ARRAY_TEXTS)
        return reader_for(file->path)->read_texts(file, array, error);
    g_autofree double *values = array_read_numbers(file, array, error);
    GStrv texts = values ? g_new0(char *, array->count + 1) : NULL;
    for (size_t i = 0; texts && i < array->count; i++)
        texts[i] = g_strdup_printf(array->fits_floats ? "%.8g" : "%.16g", values[i]);
    return texts;
}
