#include "datasets/mat/anthro_mat.h"

#include "base/intern.h"
#include "datasets/arrays/array_file.h"
#include "hrtf/other_columns.h"

#include <math.h>

enum { MAX_ID = 999999 };

/* CIPIC's angles are in radians. No pinna stands out by pi or more, so such a table is
 * in degrees. */
static double degrees_per_unit(const double *angles, size_t count)
{
    ptrdiff_t lead = 0;
    for (size_t i = 0; i < count; i++)
        lead += (fabs(angles[i]) >= G_PI) - (fabs(angles[i]) < G_PI);
    return lead > 0 ? 1 : 180 / G_PI;
}

static bool read_ids(const ArrayFile *file, GArray *table, GError **error)
{
    const ArrayInfo *array = array_file_require(file, "id", error);
    if (array && (array->count == 0 || array->count > MAX_ID))
        return fail(error, ERROR_DATA, "id in %s must have from 1 to %d numbers", file->path,
                    MAX_ID);
    g_autofree double *ids = array ? array_read_numbers(file, array, error) : NULL;
    for (size_t row = 0; ids && row < array->count; row++) {
        if (!(ids[row] >= 0 && ids[row] <= MAX_ID && ids[row] == floor(ids[row])))
            return fail(error, ERROR_DATA, "%s: id %g in row %zu is not a subject's number",
                        file->path, ids[row], row + 1);
        const MeasuredSubject subject = {.id = (int)ids[row]};
        g_array_append_val(table, subject);
    }
    return ids != NULL;
}

/* The variable has `count` measurements from `first` on, for each of so many ears in turn. */
static bool read_anthropometry(const ArrayFile *file, const char *name, size_t first, size_t count,
                               size_t ears, GArray *table, GError **error)
{
    const ArrayInfo *array = array_file_require(file, name, error);
    if (array && (array->rows != table->len || array->cols < ears * count))
        return fail(error, ERROR_DATA, "%s: '%s' is %zux%zu, but should be %ux%zu", file->path,
                    name, array->rows, array->cols, table->len, ears * count);
    g_autofree double *values = array ? array_read_numbers(file, array, error) : NULL;
    if (!values)
        return false;
    const double unit = first == PINNA_ROTATION ? degrees_per_unit(values, array->count) : 1;
    for (size_t row = 0; row < table->len; row++) {
        double *slots = g_array_index(table, MeasuredSubject, row).anthropometry.slots;
        for (size_t col = 0; col < ears * count; col++)
            slots[feature_slot(first + col % count, col / count)] =
                unit * values[row * array->cols + col];
    }
    return true;
}

/* CIPIC's table also has age and weight. Other tables need not. */
static void add_other_column(const ArrayFile *file, const char *variable, const char *name,
                             GArray *table)
{
    const ArrayInfo *array = array_file_find(file, variable);
    g_autofree double *values =
        array && array->count == table->len ? array_read_numbers(file, array, NULL) : NULL;
    for (size_t row = 0; values && row < table->len; row++) {
        Anthropometry *anthropometry = &g_array_index(table, MeasuredSubject, row).anthropometry;
        g_autoptr(GString) others = g_string_new(anthropometry->others);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            other_columns_add(others, name, ear, values[row]);
            if (!g_str_equal(name, variable))
                other_columns_add(others, variable, ear, values[row]);
        }
        anthropometry->others = others->len > 0 ? intern(others->str) : NULL;
    }
}

static int by_id(const void *a, const void *b)
{
    return ((const MeasuredSubject *)a)->id - ((const MeasuredSubject *)b)->id;
}

GArray *anthro_mat_read(const char *path, GError **error)
{
    g_autoptr(ArrayFile) file = array_file_open(path, error);
    g_autoptr(GArray) table = g_array_new(false, false, sizeof(MeasuredSubject));
    if (!file || !read_ids(file, table, error) ||
        !read_anthropometry(file, "X", 0, BODY_FEATURES, 1, table, error) ||
        !read_anthropometry(file, "D", BODY_FEATURES, PINNA_LENGTHS, EAR_COUNT, table, error) ||
        !read_anthropometry(file, "theta", PINNA_ROTATION, PINNA_ANGLES, EAR_COUNT, table, error))
        return NULL;
    add_other_column(file, "age", "age", table);
    add_other_column(file, "WeightKilograms", "weight", table);
    g_array_sort(table, by_id);
    for (size_t row = 1; row < table->len; row++) {
        const MeasuredSubject *subject = &g_array_index(table, MeasuredSubject, row);
        if (subject->id == subject[-1].id)
            return fail_null(error, ERROR_DATA, "%s lists subject %d twice", path, subject->id);
    }
    return g_steal_pointer(&table);
}
