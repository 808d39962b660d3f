#include "datasets/csv/layout_file.h"

#include "datasets/csv/summary_rows.h"
#include "experiment/layout.h"

/* What a printed plan has besides its directions. */
static const char PLAN_HEADINGS[] = "order data";

typedef struct Columns {
    size_t at[3], count; /* azimuth and elevation, or x, y and z */
    size_t header_rows;
} Columns;

/* pandas heads two columns 0 and 1, which does not say which is which. */
static bool has_pandas_header(const Sheet *sheet)
{
    return g_str_equal(sheet_cell(sheet, 0, 0), "0") && g_str_equal(sheet_cell(sheet, 0, 1), "1");
}

/* With no header the azimuth is first, unless a title or a comment suggests otherwise. */
static bool is_plain_pair(const Sheet *sheet)
{
    return sheet->columns == 2 && !has_pandas_header(sheet) &&
           !isnan(quantity_of(sheet_cell(sheet, 0, 0), sheet->decimal_mark).value) &&
           !g_regex_match_simple("(?<![a-z])el(e|ev|evations?)?(?![a-z])[^\\n]*az|^[^a-z]*elev",
                                 sheet->preamble->str, G_REGEX_CASELESS, 0);
}

static bool find_columns(const Sheet *sheet, Columns *columns, GError **error)
{
    enum { AZIMUTH, ELEVATION, X, Y, Z, NAME_COUNT };
    static const char *const names[NAME_COUNT] = {"azimuth azimuthdeg azimut azim azi az",
                                                  "elevation elevationdeg elev ele el", "x", "y",
                                                  "z"};
    size_t at[NAME_COUNT];
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (!sheet_find_column(sheet, names[i], &at[i], error))
            return false;
    }
    if (at[AZIMUTH] != SIZE_MAX && at[ELEVATION] != SIZE_MAX)
        *columns = (Columns){.at = {at[AZIMUTH], at[ELEVATION]}, .count = 2, .header_rows = 1};
    else if (at[X] != SIZE_MAX && at[Y] != SIZE_MAX && at[Z] != SIZE_MAX)
        *columns = (Columns){.at = {at[X], at[Y], at[Z]}, .count = 3, .header_rows = 1};
    else if (is_plain_pair(sheet))
        *columns = (Columns){.at = {0, 1}, .count = 2};
    else
        return sheet_fail(
            sheet, 0, error,
            "give a header that names the columns azimuth and elevation, or x, y and z");
    return true;
}

/* The unit of a cell by its heading, or else by the row's cell in the column of units. */
static bool find_units(const Sheet *sheet, size_t row, size_t column, size_t unit_column,
                       Units *units, GError **error)
{
    const Heading heading = sheet_heading(sheet, 0, column);
    *units = heading.units;
    return heading_has_unit(&heading) || unit_column == SIZE_MAX ||
           sheet_units(sheet, row, unit_column, units, error);
}

static bool append_direction(const Sheet *sheet, size_t row, const Columns *columns,
                             size_t unit_column, GArray *directions, GError **error)
{
    const bool is_vector = columns->count == 3;
    double at[3] = {0};
    for (size_t i = 0; i < columns->count; i++) {
        Units units = {0};
        if (columns->header_rows &&
            !find_units(sheet, row, columns->at[i], unit_column, &units, error))
            return false;
        if (!sheet_quantity(sheet, row, columns->at[i], is_vector ? KIND_LENGTH : KIND_ANGLE, units,
                            &at[i], error))
            return false;
    }
    /* A right angle in radians, rounded, may be a little over 90 degrees. */
    if (!is_vector && (fabs(at[0]) > 360.5 || fabs(at[1]) > 90.5))
        return sheet_fail(sheet, row, error,
                          "azimuth %g, elevation %g is out of range; azimuth goes to 360 with 90 "
                          "on the left, and elevation from -90 to 90",
                          at[0], at[1]);
    const Direction towards = is_vector ? (Direction){at[0], at[1], at[2]}
                                        : direction_from_spherical(at[0], CLAMP(at[1], -90, 90));
    if (!isnormal(direction_cosine(towards, towards)))
        return sheet_fail(sheet, row, error,
                          "%g, %g, %g is not a direction; correct or remove the line", at[0], at[1],
                          at[2]);
    const double length = sqrt(direction_cosine(towards, towards));
    const Direction unit = {towards.x / length, towards.y / length, towards.z / length};
    g_array_append_val(directions, unit);
    return true;
}

static void remark_on_unused(Sheet *sheet, const Columns *columns, size_t unit_column,
                             size_t other_column)
{
    g_autofree bool *is_unused = g_new(bool, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++) {
        const Heading heading = sheet_heading(sheet, 0, column);
        is_unused[column] =
            column != unit_column && column != other_column && !heading_is(&heading, PLAN_HEADINGS);
    }
    for (size_t i = 0; i < columns->count; i++)
        is_unused[columns->at[i]] = false;
    sheet_remark_on_columns(sheet, "not used", is_unused, true);
}

GArray *sheet_directions(Sheet *sheet, size_t other_column, size_t most, GError **error)
{
    Columns columns = {0};
    size_t unit_column = SIZE_MAX;
    if (!find_columns(sheet, &columns, error) ||
        !sheet_find_column(sheet, UNIT_HEADINGS, &unit_column, error) ||
        !sheet_refuse_summaries(sheet, columns.header_rows, false, error))
        return NULL;
    const size_t count = sheet->rows - columns.header_rows;
    if (count == 0 || count > most)
        return fail_null(error, ERROR_DATA,
                         "%s has %zu directions, which is too %s; give from 1 to %zu", sheet->path,
                         count, count ? "many" : "few", most);
    g_autoptr(GArray) directions = g_array_new(false, false, sizeof(Direction));
    for (size_t row = columns.header_rows; row < sheet->rows; row++) {
        if (!append_direction(sheet, row, &columns, unit_column, directions, error))
            return NULL;
    }
    remark_on_unused(sheet, &columns, unit_column, other_column);
    return g_steal_pointer(&directions);
}

char *layout_of_sheet(Sheet *sheet, GError **error)
{
    g_autoptr(GArray) directions = sheet_directions(sheet, SIZE_MAX, MAX_MEASUREMENTS, error);
    if (!directions)
        return NULL;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < directions->len; i++)
        layout_append_direction(text, g_array_index(directions, Direction, i));
    return g_string_free(text, false);
}
