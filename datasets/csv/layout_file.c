#include "datasets/csv/layout_file.h"

#include "complete/layout.h"

#include <math.h>

typedef struct Columns {
    size_t at[3], count; /* azimuth and elevation, or x, y and z */
    size_t header_rows;
} Columns;

static bool find_either(const Sheet *sheet, const char *const *words, size_t *column,
                        GError **error)
{
    for (*column = SIZE_MAX; *words && *column == SIZE_MAX; words++) {
        if (!sheet_find_column(sheet, *words, column, error))
            return false;
    }
    return true;
}

static bool find_columns(const Sheet *sheet, Columns *columns, GError **error)
{
    static const char *const names[][5] = {{"azimuth", "azimuthdeg", "azi", "az"},
                                           {"elevation", "elevationdeg", "ele", "el"},
                                           {"x"},
                                           {"y"},
                                           {"z"}};
    size_t found[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!find_either(sheet, names[i], &found[i], error))
            return false;
    }
    if (found[0] != SIZE_MAX && found[1] != SIZE_MAX)
        *columns = (Columns){{found[0], found[1]}, 2, 1};
    else if (found[2] != SIZE_MAX && found[3] != SIZE_MAX && found[4] != SIZE_MAX)
        *columns = (Columns){{found[2], found[3], found[4]}, 3, 1};
    else if (sheet->columns == 2 && !isnan(sheet_number(sheet, 0, 0)))
        *columns = (Columns){{0, 1}, 2, 0};
    else
        return sheet_fail(
            sheet, 0, error,
            "the header should name the columns azimuth and elevation, or x, y and z");
    return true;
}

static bool append_direction(const Sheet *sheet, size_t row, const Columns *columns, GString *text,
                             GError **error)
{
    double at[3] = {0};
    for (size_t i = 0; i < columns->count; i++) {
        at[i] = sheet_number(sheet, row, columns->at[i]);
        if (isnan(at[i]))
            return sheet_fail(sheet, row, error, "'%.40s' is not a number",
                              sheet_cell(sheet, row, columns->at[i]));
    }
    const Direction towards = {at[0], at[1], at[2]};
    if (columns->count == 3 && direction_cosine(towards, towards) == 0)
        return sheet_fail(sheet, row, error, "0, 0, 0 is not a direction");
    if (columns->count == 2 && (fabs(at[0]) > 360 || fabs(at[1]) > 90))
        return sheet_fail(sheet, row, error,
                          "azimuth %g, elevation %g is out of range; azimuth goes to 360 with 90 "
                          "on the left, and elevation from -90 to 90",
                          at[0], at[1]);
    layout_append_direction(text,
                            columns->count == 3 ? towards : direction_from_spherical(at[0], at[1]));
    return true;
}

char *layout_of_sheet(const Sheet *sheet, GError **error)
{
    Columns columns = {0};
    if (!find_columns(sheet, &columns, error))
        return NULL;
    const size_t count = sheet->rows - columns.header_rows;
    if (count == 0 || count > MAX_MEASUREMENTS)
        return fail_null(error, ERROR_DATA,
                         "%s has %zu directions, which is too %s; give from 1 to %d", sheet->path,
                         count, count ? "many" : "few", MAX_MEASUREMENTS);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t row = columns.header_rows; row < sheet->rows; row++) {
        if (!append_direction(sheet, row, &columns, text, error))
            return NULL;
    }
    return g_strdup(text->str);
}
