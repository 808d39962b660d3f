#include "datasets/mat/anthro_mat.h"

#include "base/intern.h"
#include "datasets/mat/matfile.h"
#include "hrtf/other_columns.h"

#include <math.h>

enum { IDS, BODY, LENGTHS, ANGLES, ARRAY_COUNT, MAX_ID = 999999 };

static double cell(const MatArray *array, size_t row, size_t col)
{
    return array->values[col * array->dims[0] + row];
}

/* CIPIC's angles are in radians. No pinna stands out by pi or more, so such a table is
 * in degrees. */
static double degrees_per_unit(const MatArray *angles)
{
    ptrdiff_t lead = 0;
    for (size_t i = 0; i < angles->dims[0] * angles->dims[1]; i++)
        lead += (fabs(angles->values[i]) >= G_PI) - (fabs(angles->values[i]) < G_PI);
    return lead > 0 ? 1 : 180 / G_PI;
}

static Anthropometry measures_in_row(const MatArray *arrays, size_t row)
{
    Anthropometry measures = {0};
    const double degrees = degrees_per_unit(&arrays[ANGLES]);
    for (size_t i = 0; i < BODY_MEASURES; i++)
        measures.slots[i] = cell(&arrays[BODY], row, i);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < PINNA_LENGTHS; i++)
            measures.slots[measure_slot(BODY_MEASURES + i, ear)] =
                cell(&arrays[LENGTHS], row, (size_t)ear * PINNA_LENGTHS + i);
        for (size_t i = 0; i < PINNA_ANGLES; i++)
            measures.slots[measure_slot(PINNA_ROTATION + i, ear)] =
                degrees * cell(&arrays[ANGLES], row, (size_t)ear * PINNA_ANGLES + i);
    }
    return measures;
}

/* CIPIC's table also has these, each under a name and as its variable. Other tables need not. */
static void add_other_columns(const char *path, GArray *table)
{
    static const char *const names[][2] = {{"age", "age"}, {"weight", "WeightKilograms"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        MatArray array = {.name = names[i][1]};
        const bool is_there =
            matfile_read(path, &array, 1, NULL) && array.dims[0] * array.dims[1] == table->len;
        for (size_t row = 0; is_there && row < table->len; row++) {
            Anthropometry *measures = &g_array_index(table, MeasuredSubject, row).measures;
            g_autoptr(GString) others = g_string_new(measures->others);
            for (Ear ear = 0; ear < EAR_COUNT; ear++) {
                other_columns_add(others, names[i][0], ear, array.values[row]);
                if (!g_str_equal(names[i][0], names[i][1]))
                    other_columns_add(others, names[i][1], ear, array.values[row]);
            }
            measures->others = others->len > 0 ? intern(others->str) : NULL;
        }
        matfile_clear(&array, 1);
    }
}

static int by_id(const void *a, const void *b)
{
    return ((const MeasuredSubject *)a)->id - ((const MeasuredSubject *)b)->id;
}

static GArray *tabulate(const MatArray *arrays, const char *path, GError **error)
{
    static const size_t columns[ARRAY_COUNT] = {1, BODY_MEASURES, (size_t)EAR_COUNT * PINNA_LENGTHS,
                                                (size_t)EAR_COUNT * PINNA_ANGLES};
    const size_t rows = arrays[IDS].dims[0] * arrays[IDS].dims[1];
    for (size_t i = BODY; i < ARRAY_COUNT; i++) {
        if (arrays[i].dims[0] != rows || arrays[i].dims[1] < columns[i])
            return fail_null(error, ERROR_DATA, "%s: '%s' is %zux%zu, but should be %zux%zu", path,
                             arrays[i].name, arrays[i].dims[0], arrays[i].dims[1], rows,
                             columns[i]);
    }
    g_autoptr(GArray) table = g_array_new(false, false, sizeof(MeasuredSubject));
    for (size_t row = 0; row < rows; row++) {
        const double id = arrays[IDS].values[row];
        if (!(id >= 0 && id <= MAX_ID && id == floor(id)))
            return fail_null(error, ERROR_DATA, "%s: id %g in row %zu is not a subject's number",
                             path, id, row + 1);
        const MeasuredSubject subject = {.id = (int)id, .measures = measures_in_row(arrays, row)};
        g_array_append_val(table, subject);
    }
    add_other_columns(path, table);
    g_array_sort(table, by_id);
    for (size_t row = 1; row < rows; row++) {
        const MeasuredSubject *subject = &g_array_index(table, MeasuredSubject, row);
        if (subject->id == subject[-1].id)
            return fail_null(error, ERROR_DATA, "%s lists subject %d twice", path, subject->id);
    }
    return g_steal_pointer(&table);
}

GArray *anthro_mat_read(const char *path, GError **error)
{
    MatArray arrays[ARRAY_COUNT] = {
        {.name = "id"}, {.name = "X"}, {.name = "D"}, {.name = "theta"}};
    GArray *table =
        matfile_read(path, arrays, ARRAY_COUNT, error) ? tabulate(arrays, path, error) : NULL;
    matfile_clear(arrays, ARRAY_COUNT);
    return table;
}
