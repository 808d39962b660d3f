#include "datasets/csv/point_file.h"

#include <math.h>
#include <string.h>

void point_file_free(PointFile *file)
{
    sheet_free(file->sheet);
    g_array_unref(file->label_columns);
    matrix_clear(&file->points);
    g_free(file);
}

/* Below the first row, more of its cells are numbers than are words. */
static bool is_numeric(const Sheet *sheet, size_t column)
{
    ptrdiff_t lead = 0;
    for (size_t row = 1; row < sheet->rows; row++)
        lead += !isnan(sheet_number(sheet, row, column)) ? 1
                : sheet_is_blank(sheet, row, column)     ? 0
                                                         : -1;
    return lead > 0;
}

/* pandas heads unnamed columns 0, 1, 2, and an index with nothing. That differs from a point only
 * if the other rows are not whole numbers. */
static bool is_numbering(const Sheet *sheet)
{
    const size_t index = *sheet_cell(sheet, 0, 0) == '\0';
    bool has_fractions = false;
    for (size_t column = index; column < sheet->columns; column++) {
        g_autofree char *expected = g_strdup_printf("%zu", column - index);
        if (strcmp(sheet_cell(sheet, 0, column), expected) != 0)
            return false;
        has_fractions |= strpbrk(sheet_cell(sheet, 1, column), ".,") != NULL;
    }
    return sheet->columns > 1 && (index || has_fractions);
}

/* One word among numbers is a mistyped point, which is reported later. */
static bool has_header(const Sheet *sheet, const bool *numeric)
{
    size_t words = 0, numbers = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        const char *cell = sheet_cell(sheet, 0, column);
        const bool is_number = !isnan(sheet_number(sheet, 0, column));
        numbers += numeric[column] && is_number;
        words += numeric[column] && !is_number && *cell;
    }
    return words > numbers || is_numbering(sheet);
}

static bool has_label_name(const Sheet *sheet, size_t column)
{
    static const char *const names[] = {"id",      "index", "label",  "class",   "name",
                                        "subject", "group", "target", "unnamed0"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (sheet_cell_is(sheet, 0, column, names[i]))
            return true;
    }
    return column == 0 && !*sheet_cell(sheet, 0, column);
}

static bool unmark_named(const PointFile *file, const char *labels, bool *is_coordinate,
                         GError **error)
{
    const Sheet *sheet = file->sheet;
    g_auto(GStrv) names = g_strsplit(labels ? labels : "", ",", 0);
    for (char **name = names; *name; name++) {
        guint64 number = 0;
        g_ascii_string_to_unsigned(g_strstrip(*name), 10, 1, sheet->columns, &number, NULL);
        for (size_t column = 0; file->header_rows && column < sheet->columns; column++)
            number =
                g_ascii_strcasecmp(sheet_cell(sheet, 0, column), *name) == 0 ? column + 1 : number;
        if (number == 0)
            return fail(error, ERROR_USAGE, "--labels: %s has no column '%s'", sheet->path, *name);
        is_coordinate[number - 1] = false;
    }
    return true;
}

/* A spreadsheet's last row that is called Total, and is half of its column with itself counted. */
static bool ends_in_totals(const Sheet *sheet, size_t column, double column_sum)
{
    const size_t last = sheet->rows - 1;
    bool is_named = false;
    for (size_t i = 0; i < sheet->columns; i++)
        is_named |= sheet_cell_is(sheet, last, i, "total") || sheet_cell_is(sheet, last, i, "sum");
    return is_named &&
           fabs(2 * sheet_number(sheet, last, column) - column_sum) <= 0.01 * fabs(column_sum);
}

/* Centring and scaling in double precision lets single precision hold any units. */
static bool take_points(PointFile *file, const size_t *columns, size_t dims, GError **error)
{
    const Sheet *sheet = file->sheet;
    const size_t count = sheet->rows - file->header_rows;
    g_autofree double *means = g_new0(double, dims);
    for (size_t row = file->header_rows; row < sheet->rows; row++) {
        for (size_t dim = 0; dim < dims; dim++) {
            const double value = sheet_number(sheet, row, columns[dim]);
            if (!(fabs(value) < 1e150))
                return sheet_fail(sheet, row, error,
                                  "column %zu has '%.40s' where a number should be; mend or remove "
                                  "the line, or name the column in --labels",
                                  columns[dim] + 1, sheet_cell(sheet, row, columns[dim]));
            means[dim] += value / (double)count;
        }
    }
    if (ends_in_totals(sheet, columns[0], means[0] * (double)count))
        return sheet_fail(sheet, sheet->rows - 1, error,
                          "this is a row of totals, not a point; remove it");
    double largest = 1e-150;
    for (size_t row = file->header_rows; row < sheet->rows; row++) {
        for (size_t dim = 0; dim < dims; dim++)
            largest = MAX(largest, fabs(sheet_number(sheet, row, columns[dim]) - means[dim]));
    }
    file->scale = ldexp(1, ilogb(largest));
    file->points = matrix_new(count, dims);
    for (size_t i = 0; i < count; i++) {
        for (size_t dim = 0; dim < dims; dim++)
            matrix_row(file->points, i)[dim] =
                (float)((sheet_number(sheet, file->header_rows + i, columns[dim]) - means[dim]) /
                        file->scale);
    }
    return true;
}

PointFile *point_file_of(Sheet *sheet, const char *labels, GError **error)
{
    g_autoptr(PointFile) file = g_new(PointFile, 1);
    *file = (PointFile){.sheet = sheet, .label_columns = g_array_new(false, false, sizeof(size_t))};
    if (sheet->rows < 3 || sheet->rows > POINTS_MAX + 1)
        return fail_null(error, ERROR_DATA, "%s has %zu rows; give from 3 to %d points",
                         sheet->path, sheet->rows, POINTS_MAX);
    g_autofree bool *is_coordinate = g_new(bool, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++)
        is_coordinate[column] = is_numeric(sheet, column);
    file->header_rows = has_header(sheet, is_coordinate);
    if (!unmark_named(file, labels, is_coordinate, error))
        return NULL;
    g_autofree size_t *columns = g_new(size_t, sheet->columns);
    size_t dims = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        if (is_coordinate[column] && !(file->header_rows && has_label_name(sheet, column)))
            columns[dims++] = column;
        else
            g_array_append_val(file->label_columns, column);
    }
    if (dims == 0 || dims > POINTS_MAX_DIMS)
        return fail_null(error, ERROR_DATA,
                         "%s has %zu columns of plain numbers; give from 1 to %d", sheet->path,
                         dims, POINTS_MAX_DIMS);
    return take_points(file, columns, dims, error) ? g_steal_pointer(&file) : NULL;
}

PointFile *point_file_read(const char *path, const char *labels, GError **error)
{
    Sheet *sheet = sheet_read(path, error);
    return sheet ? point_file_of(sheet, labels, error) : NULL;
}
