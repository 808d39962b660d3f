#include "datasets/point_arrays.h"

#include "base/lists.h"
#include "datasets/arrays/array_file.h"

/* An array, with all axes after the first as one row. */
typedef struct Numbers {
    const ArrayInfo *array;
    size_t rows, width;
    ArrayNumbers *stored;
    GArray *coordinates, *labels; /* of uint32_t: places in a row */
} Numbers;

static void numbers_clear(Numbers *numbers)
{
    g_clear_pointer(&numbers->stored, array_numbers_free);
    g_array_unref(numbers->coordinates);
    g_array_unref(numbers->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Numbers, numbers_clear)

static bool is_vector(const ArrayInfo *array)
{
    return array->rank > 0 && (array->count == array->shape[0] || array->count == array->cols);
}

/* The only matrix, or the only array. */
static const ArrayInfo *choose_array(const ArrayFile *file, const char *wanted, GError **error)
{
    if (*wanted && file->arrays->len > 1)
        return array_file_require(file, wanted, error);
    g_autoptr(GString) names = g_string_new(NULL);
    const ArrayInfo *chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < file->arrays->len; i++) {
        const ArrayInfo *array = file->arrays->pdata[i];
        if (file->arrays->len > 1 &&
            (array->content != ARRAY_NUMBERS || array->rank < 2 || is_vector(array)))
            continue;
        g_autofree char *shape = array_shape_text(array->shape, array->rank),
                        *name = g_strconcat(array->name, " ", shape, NULL);
        text_join(names, ", ", name);
        chosen = array;
        count++;
    }
    if (count > 1)
        return fail_null(error, ERROR_USAGE, "%s has several matrices: %s; choose one with %s",
                         file->path, names->str, NAMING("array"));
    return chosen ? chosen
                  : fail_null(error, ERROR_DATA,
                              "%s has no matrix of numbers; save one with a row for each point",
                              file->path);
}

static bool mark_listed(const char *path, const char *option, const char *list, size_t width,
                        bool *is_listed, GError **error)
{
    g_auto(GStrv) items = g_strsplit(list, ",", 0);
    for (char **item = items; *item; item++) {
        size_t first = 0, last = 0;
        if (!column_range_parse(g_strstrip(*item), width, &first, &last))
            return fail(
                error, ERROR_USAGE,
                "%s: %s has no column '%s'; give numbers from 1 to %zu, or ranges such as 1-2",
                option, path, *item, width);
        memset(is_listed + first - 1, true, last - first + 1);
    }
    return true;
}

static bool choose_columns(Numbers *numbers, const char *path, const PointOptions *options,
                           GError **error)
{
    const size_t width = numbers->width;
    const PointTable *fitted = options->fitted;
    const size_t fitted_dims = fitted ? fitted->column_count - fitted->label_count : 0;
    if (width > SHEET_MAX_COLUMNS)
        return point_table_check_size(path, numbers->rows, 1, width, error);
    g_autofree bool *is_label = g_new0(bool, width + 1), *is_listed = g_new0(bool, width + 1);
    const bool takes_all = width == fitted_dims;
    if (!takes_all &&
        (!mark_listed(path, NAMING("labels"), options->labels, width, is_label, error) ||
         !mark_listed(path, NAMING("columns"), options->columns, width, is_listed, error)))
        return false;
    for (uint32_t column = 0; column < width; column++) {
        const bool is_coordinate =
            takes_all || (!is_label[column] && (is_listed[column] || !*options->columns));
        g_array_append_val(is_coordinate ? numbers->coordinates : numbers->labels, column);
    }
    if (fitted && numbers->coordinates->len != fitted_dims)
        return fail(error, ERROR_DATA,
                    "%s has %u coordinates, but %s has %zu; give new points the same columns", path,
                    numbers->coordinates->len, fitted->name, fitted_dims);
    return point_table_check_size(path, numbers->rows, fitted ? 1 : POINTS_LEAST,
                                  numbers->coordinates->len, error);
}

static void read_row(const void *context, size_t row, double *values)
{
    const Numbers *numbers = context;
    array_numbers_get(numbers->stored, row * numbers->width, numbers->width, values);
    for (size_t dim = 0; numbers->labels->len > 0 && dim < numbers->coordinates->len; dim++)
        values[dim] = values[g_array_index(numbers->coordinates, uint32_t, dim)];
}

static void take_label_columns(PointTable *table, const Numbers *numbers)
{
    const size_t count = numbers->labels->len;
    g_autofree double *values = g_new(double, numbers->width);
    for (size_t row = 0; count > 0 && row < numbers->rows; row++) {
        array_numbers_get(numbers->stored, row * numbers->width, numbers->width, values);
        for (size_t i = 0; i < count; i++)
            table->labels[row * table->label_count + i].value =
                values[g_array_index(numbers->labels, uint32_t, i)];
    }
    for (size_t i = 0; i < count; i++)
        table->places[i] = g_array_index(numbers->labels, uint32_t, i) + 1;
    for (size_t dim = 0; dim < numbers->coordinates->len; dim++)
        table->places[table->label_count + dim] =
            g_array_index(numbers->coordinates, uint32_t, dim) + 1;
}

static bool take_vector(PointTable *table, size_t label, const ArrayFile *file,
                        const ArrayInfo *vector, GError **error)
{
    g_auto(GStrv) texts = array_read_texts(file, vector, error);
    if (!texts)
        return false;
    table->has_header = true;
    table->headings[label] = g_string_chunk_insert(table->texts, vector->name);
    table->places[label] = (uint32_t)(table->column_count + label + 1);
    for (size_t row = 0; row < table->row_count; row++)
        table->labels[row * table->label_count + label] = (Label){
            g_string_chunk_insert(table->texts, texts[row]), number_alone(texts[row], '.').value};
    return true;
}

static PointTable *labelled_table(const ArrayFile *file, const Numbers *numbers, GError **error)
{
    g_autoptr(GPtrArray) vectors = g_ptr_array_new();
    g_autoptr(GString) unused = g_string_new(NULL);
    for (size_t i = 0; i < file->arrays->len; i++) {
        ArrayInfo *array = file->arrays->pdata[i];
        if (array == numbers->array)
            continue;
        if (array->content != ARRAY_OTHER && is_vector(array) && array->count == numbers->rows)
            g_ptr_array_add(vectors, array);
        else
            text_join(unused, ", ", array->name);
    }
    g_autoptr(PointTable) table = point_table_new(
        file->path, numbers->rows, numbers->labels->len + vectors->len, numbers->coordinates->len);
    take_label_columns(table, numbers);
    for (size_t i = 0; i < vectors->len; i++) {
        if (!take_vector(table, numbers->labels->len + i, file, vectors->pdata[i], error))
            return NULL;
    }
    if (file->arrays->len > 1)
        g_ptr_array_add(table->remarks,
                        g_strdup_printf("the points are the rows of %s%s%s", numbers->array->name,
                                        unused->len ? "; not used: " : "", unused->str));
    return g_steal_pointer(&table);
}

PointTable *point_arrays_read(const char *path, const char *wanted, const PointOptions *options,
                              const Work *work, GError **error)
{
    g_autoptr(ArrayFile) file = array_file_open(path, error);
    const ArrayInfo *array = file ? choose_array(file, wanted, error) : NULL;
    if (!array)
        return NULL;
    if (array->content != ARRAY_NUMBERS)
        return fail_null(error, ERROR_DATA, "%s holds %s; save plain numbers", path,
                         array->content == ARRAY_TEXTS ? "texts" : array->description);
    const size_t rows = array->rank ? array->shape[0] : 1;
    g_auto(Numbers) numbers = {.array = array,
                               .rows = rows,
                               .width = array->count / MAX(rows, 1),
                               .coordinates = indexes_new(),
                               .labels = indexes_new()};
    if (!choose_columns(&numbers, path, options, error))
        return NULL;
    numbers.stored = array_numbers_open(file, array, error);
    if (!numbers.stored)
        return NULL;
    g_autoptr(PointTable) table = labelled_table(file, &numbers, error);
    const RowSource source = {rows, numbers.coordinates->len, numbers.width, read_row, &numbers};
    if (!table)
        return NULL;
    table->is_distances = options->fitted && options->fitted->is_distances;
    if (!point_table_fill(table, &source, work, error) ||
        !array_numbers_check(numbers.stored, error))
        return NULL;
    if (point_table_count(table) < (options->fitted ? 1 : POINTS_LEAST))
        return fail_null(error, ERROR_DATA,
                         "only %zu of the %zu rows of %s are free of NaN and infinity; fill them "
                         "in, or choose other %s",
                         point_table_count(table), rows, path, NAMING("columns"));
    return g_steal_pointer(&table);
}
