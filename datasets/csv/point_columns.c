#include "datasets/csv/point_columns.h"

#include "base/lists.h"

/* In fewer rows, a coordinate may count them, and zeros may make a diagonal, by chance. */
enum { LEAST_COUNTED_ROWS = 10, LEAST_HEADED_SQUARE = 5 };

static const char IDENTIFIER_HEADINGS[] =
    "^(subject|participant|patient|listener|person|user|sample|obs|case|record|row|item|key|code|"
    "unnamed.*)?(id|no|nr|num|number)?$";

void point_columns_clear(PointColumns *columns)
{
    g_clear_pointer(&columns->coordinates, g_array_unref);
    g_clear_pointer(&columns->labels, g_array_unref);
}

bool column_range_parse(const char *item, size_t width, size_t *first, size_t *last)
{
    char *end = NULL;
    *first = *last = g_ascii_strtoull(item, &end, 10);
    if (*end == '-')
        *last = *++end ? g_ascii_strtoull(end, &end, 10) : width;
    return !*end && *first >= 1 && *first <= *last && *last <= width;
}

static bool mark_item(const PointColumns *columns, const char *item, bool *is_listed)
{
    const Sheet *sheet = columns->sheet;
    bool is_found = false;
    for (size_t column = 0; columns->header_rows && column < sheet->columns; column++) {
        if (g_ascii_strcasecmp(sheet_cell(sheet, 0, column), item) == 0)
            is_listed[column] = is_found = true;
    }
    size_t first = 0, last = 0;
    if (is_found || !column_range_parse(item, sheet_width(sheet), &first, &last))
        return is_found;
    for (size_t column = 0; column < sheet->columns; column++)
        is_listed[column] |=
            sheet_place(sheet, column) >= first && sheet_place(sheet, column) <= last;
    return true;
}

static bool mark_listed(const PointColumns *columns, const char *option, const char *list,
                        bool *is_listed, GError **error)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", 0);
    for (char **item = items; *item; item++) {
        if (!mark_item(columns, g_strstrip(*item), is_listed))
            return fail(error, ERROR_USAGE,
                        "%s: %s has no column '%s'; give headings, numbers from 1 to %zu, or "
                        "ranges such as 1-2",
                        option, columns->sheet->path, *item, sheet_width(columns->sheet));
    }
    return true;
}

/* Adds to the coordinates a column with this heading that is not taken, if there is one. The search
 * starts after the last one, since two lists of names are often in one order. */
static bool take_headed(const PointColumns *columns, const char *heading, bool *is_taken)
{
    const Sheet *sheet = columns->sheet;
    GArray *listed = columns->coordinates;
    const size_t start = listed->len ? g_array_index(listed, uint32_t, listed->len - 1) : 0;
    for (size_t i = 0; i < sheet->columns; i++) {
        const uint32_t column = (uint32_t)((start + i) % sheet->columns);
        if (!is_taken[column] && g_ascii_strcasecmp(sheet_cell(sheet, 0, column), heading) == 0) {
            is_taken[column] = true;
            g_array_append_val(listed, column);
            return true;
        }
    }
    return false;
}

static bool is_zero_or_blank(const Sheet *sheet, size_t row, size_t column)
{
    return cell_is_blank(sheet_cell(sheet, row, column)) ||
           fabs(sheet_number(sheet, row, column)) < 1e-6;
}

/* Whether the last columns are as many as the rows from `first`, with no value down the diagonal.
 */
static bool ends_in_square(const Sheet *sheet, size_t first, const ColumnSurvey *survey)
{
    const size_t count = sheet->rows - first;
    if (count < POINTS_LEAST || count > sheet->columns)
        return false;
    const size_t start = sheet->columns - count;
    /* An empty corner is that of a header. */
    if (first == 0 && !*sheet_cell(sheet, 0, start))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (survey[start + i].words > 0 || !is_zero_or_blank(sheet, first + i, start + i))
            return false;
    }
    return start == 0 || (start == 1 && heads_labels(sheet, 0)) ||
           !column_is_numeric(&survey[start - 1]);
}

/* Lists, for each row, the column that is headed by the row's name in the column `names`. False
 * unless the two meet with no value, and no other column has numbers. */
static bool list_by_row_names(const PointColumns *columns, size_t names, const ColumnSurvey *survey,
                              const bool *is_label)
{
    const Sheet *sheet = columns->sheet;
    g_autofree bool *is_taken = g_memdup2(is_label, sheet->columns * sizeof(bool));
    is_taken[names] = true;
    for (size_t row = 1; row < sheet->rows; row++) {
        if (!take_headed(columns, sheet_cell(sheet, row, names), is_taken) ||
            !is_zero_or_blank(sheet, row, g_array_index(columns->coordinates, uint32_t, row - 1)))
            return false;
    }
    for (size_t column = 0; column < sheet->columns; column++) {
        if (!is_taken[column] && column_is_numeric(&survey[column]))
            return false;
    }
    return true;
}

/* The rows of a table of distances may have been sorted, while its columns stayed. */
static bool list_sorted_square(const PointColumns *columns, const ColumnSurvey *survey,
                               const bool *is_label)
{
    const Sheet *sheet = columns->sheet;
    if (!columns->header_rows || sheet->rows > sheet->columns)
        return false;
    for (size_t names = 0; names < sheet->columns; names++) {
        if (!column_is_numeric(&survey[names]) &&
            list_by_row_names(columns, names, survey, is_label))
            return true;
        g_array_set_size(columns->coordinates, 0);
    }
    return false;
}

/* Whether it has each number from 0 or 1 once, in any order, as a shuffled index does. */
static bool counts_rows(const PointColumns *columns, size_t column)
{
    const size_t count = columns->sheet->rows - columns->header_rows;
    g_autofree bool *is_seen = g_new0(bool, count + 1);
    for (size_t row = columns->header_rows; row < columns->sheet->rows; row++) {
        const double value = sheet_number(columns->sheet, row, column);
        if (!(value >= 0 && value <= (double)count) || value != floor(value) ||
            is_seen[(size_t)value])
            return false;
        is_seen[(size_t)value] = true;
    }
    return count >= LEAST_COUNTED_ROWS && !(is_seen[0] && is_seen[count]);
}

static bool has_zeros_in_front(const PointColumns *columns)
{
    for (size_t row = columns->header_rows; row < columns->sheet->rows; row++) {
        const char *text = sheet_cell(columns->sheet, row, 0);
        if (text[0] == '0' && g_ascii_isdigit(text[1]))
            return true;
    }
    return false;
}

/* Of a column of whole numbers: they are under a heading such as "Patient no.", or have zeros in
 * front, or count the rows beside two other columns or more. */
static bool holds_identifiers(const PointColumns *columns, size_t column, const GRegex *headings)
{
    const Sheet *sheet = columns->sheet;
    const char *text = columns->header_rows ? sheet_cell(sheet, 0, column) : "";
    const Heading heading = heading_of(text);
    /* pandas leaves the levels of an index unheaded, from the corner on. */
    const bool is_gap = !*text && *sheet_cell(sheet, 0, 0),
               is_axis = strlen(text) == 1 && strchr("txyz", *text);
    if (columns->header_rows && !is_gap && !heading_only_qualifies(&heading) &&
        g_regex_match(headings, heading.name, 0, NULL))
        return true;
    return (column == 0 && has_zeros_in_front(columns)) ||
           (sheet->columns > 2 && !is_axis && counts_rows(columns, column));
}

static void guess_coordinates(const PointColumns *columns, const ColumnSurvey *survey,
                              bool *is_coordinate)
{
    Sheet *sheet = columns->sheet;
    g_autoptr(GRegex) headings = g_regex_new(IDENTIFIER_HEADINGS, 0, 0, NULL);
    g_autofree bool *is_sparse = g_new0(bool, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++) {
        const ColumnSurvey *own = &survey[column];
        if (!column_is_numeric(own) || (columns->header_rows && heads_labels(sheet, column)) ||
            (sheet->columns > 1 && !own->has_fractions &&
             holds_identifiers(columns, column, headings)))
            continue;
        is_sparse[column] = 2 * (own->numbers + own->words) < own->rows;
        is_coordinate[column] = !is_sparse[column];
    }
    sheet_remark_on_columns(sheet, "blank in most rows", is_sparse, columns->header_rows);
}

static bool choose_coordinates(PointColumns *columns, const PointOptions *options,
                               const ColumnSurvey *survey, GError **error)
{
    const Sheet *sheet = columns->sheet;
    g_autofree bool *is_label = g_new0(bool, sheet->columns),
                    *is_coordinate = g_new0(bool, sheet->columns);
    if (!mark_listed(columns, NAMING("labels"), options->labels, is_label, error) ||
        !mark_listed(columns, NAMING("columns"), options->columns, is_coordinate, error))
        return false;
    const bool is_open = !options->columns || !*options->columns;
    const size_t count = sheet->rows - columns->header_rows;
    columns->is_square = is_open && !options->fitted &&
                         ends_in_square(sheet, columns->header_rows, survey) &&
                         !memchr(is_label + sheet->columns - count, true, count);
    if (columns->is_square)
        memset(is_coordinate + sheet->columns - count, true, count);
    else if (is_open && list_sorted_square(columns, survey, is_label))
        columns->is_square = true;
    else if (is_open)
        guess_coordinates(columns, survey, is_coordinate);
    for (uint32_t column = 0; column < sheet->columns; column++) {
        if (is_coordinate[column] && !is_label[column])
            g_array_append_val(columns->coordinates, column);
    }
    return true;
}

/* Lists the columns that have the fitted coordinates' headings, in their order. Returns the first
 * heading that none has, or NULL. */
static const char *match_headings(const PointColumns *columns, const PointTable *fitted)
{
    g_autofree bool *is_taken = g_new0(bool, columns->sheet->columns);
    for (size_t i = fitted->label_count; i < fitted->column_count; i++) {
        if (!take_headed(columns, fitted->headings[i], is_taken))
            return fitted->headings[i];
    }
    return NULL;
}

/* New points have the fitted file's headings, or else its columns, or else only its coordinates. */
static bool follow_fitted(PointColumns *columns, const PointOptions *options,
                          const ColumnSurvey *survey, GError **error)
{
    Sheet *sheet = columns->sheet;
    const PointTable *fitted = options->fitted;
    const size_t dims = fitted->column_count - fitted->label_count;
    const char *missing = fitted->has_header ? match_headings(columns, fitted) : "";
    columns->header_rows = 1;
    if (!missing)
        return true;
    g_array_set_size(columns->coordinates, 0);
    columns->header_rows = options->header == HEADER_YES && !fitted->has_header;
    for (size_t column = 0; column < sheet->columns; column++)
        columns->header_rows |= column_is_numeric(&survey[column]) &&
                                !sheet_has_number(sheet, 0, column) &&
                                !cell_is_blank(sheet_cell(sheet, 0, column));
    if (columns->header_rows && fitted->has_header)
        return sheet_fail(sheet, 0, error,
                          "no column is named '%.40s'; new points need every coordinate of %s",
                          missing, fitted->name);
    const uint32_t *places = fitted->places + fitted->label_count;
    for (uint32_t column = 0, dim = 0; column < sheet->columns; column++) {
        const bool is_coordinate = sheet->columns == fitted->column_count
                                       ? dim < dims && places[dim] == sheet_place(sheet, column)
                                       : column_is_numeric(&survey[column]);
        dim += is_coordinate;
        if (is_coordinate)
            g_array_append_val(columns->coordinates, column);
    }
    return columns->coordinates->len == dims ||
           fail(error, ERROR_DATA,
                "%s has %u coordinates, but %s has %zu; give new points the same columns",
                sheet->path, columns->coordinates->len, fitted->name, dims);
}

bool point_columns_find(PointColumns *columns, const PointOptions *options, GError **error)
{
    Sheet *sheet = columns->sheet;
    columns->coordinates = indexes_new();
    columns->labels = indexes_new();
    g_autofree ColumnSurvey *survey = sheet_survey(sheet);
    HeaderChoice header = options->header;
    if (header == HEADER_AUTO && ends_in_square(sheet, 0, survey))
        header = HEADER_NO;
    else if (header == HEADER_AUTO && sheet->rows > LEAST_HEADED_SQUARE &&
             ends_in_square(sheet, 1, survey))
        header = HEADER_YES;
    const bool is_found =
        options->fitted ? follow_fitted(columns, options, survey, error)
                        : point_header_find(sheet, header, survey, &columns->header_rows, error) &&
                              choose_coordinates(columns, options, survey, error);
    if (!is_found)
        return false;
    g_autofree bool *is_label = g_new(bool, sheet->columns);
    memset(is_label, true, sheet->columns);
    for (size_t dim = 0; dim < columns->coordinates->len; dim++)
        is_label[g_array_index(columns->coordinates, uint32_t, dim)] = false;
    for (uint32_t column = 0; column < sheet->columns; column++) {
        if (is_label[column])
            g_array_append_val(columns->labels, column);
    }
    sheet_remark_on_columns(sheet, "kept as labels, not coordinates", is_label,
                            columns->header_rows);
    return true;
}
