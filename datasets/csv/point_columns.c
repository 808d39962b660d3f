#include "datasets/csv/point_columns.h"

#include "datasets/csv/number.h"
#include "datasets/csv/point_header.h"

#include <string.h>

enum { LONG_FILE_ROWS = 10 };

static const char IDENTIFIER_HEADINGS[] =
    "^(subject|participant|patient|listener|person|user|sample|obs|case|record|row|item|key|code|"
    "unnamed.*)?(id|no|nr|num|number)?$";

/* Such as 12%, $5, 3 cm or (0.5): not a label, but not to be read as it is either. */
static bool is_dressed_number(const char *text, char mark)
{
    const bool has_prefix =
        *text == '(' || g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_CURRENCY_SYMBOL;
    const Number number = leading_number(has_prefix ? g_utf8_next_char(text) : text, mark);
    if (isnan(number.value) || strpbrk(number.end, "-/:"))
        return false;
    const Heading rest = heading_of(number.end);
    return (!*rest.name && !rest.sides) || !isnan(quantity_of(text, mark).value);
}

/* Below the first row, a column has at least as many numbers as words. */
static bool *find_numeric(const Sheet *sheet)
{
    g_autofree size_t *numbers = g_new0(size_t, sheet->columns),
                      *words = g_new0(size_t, sheet->columns);
    for (size_t row = 1; row < sheet->rows; row++) {
        for (size_t column = 0; column < sheet->columns; column++) {
            if (sheet_has_number(sheet, row, column) ||
                is_dressed_number(sheet_cell(sheet, row, column), sheet->decimal_mark))
                numbers[column]++;
            else
                words[column] += !cell_is_blank(sheet_cell(sheet, row, column));
        }
    }
    bool *is_numeric = g_new0(bool, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++)
        is_numeric[column] = numbers[column] > 0 && numbers[column] >= words[column];
    return is_numeric;
}

static bool mark_by_name(const PointFile *file, const char *name, bool *is_listed)
{
    bool is_found = false;
    for (size_t column = 0; file->header_rows && column < file->sheet->columns; column++) {
        if (g_ascii_strcasecmp(sheet_cell(file->sheet, 0, column), name) == 0)
            is_listed[column] = is_found = true;
    }
    return is_found;
}

/* 3, 2-5, or 2- for all from the second. */
static bool mark_by_range(const Sheet *sheet, const char *range, bool *is_listed)
{
    const size_t width = sheet_place(sheet, sheet->columns - 1);
    char *end = NULL;
    const guint64 first = g_ascii_strtoull(range, &end, 10);
    guint64 last = first;
    if (*end == '-')
        last = *++end ? g_ascii_strtoull(end, &end, 10) : width;
    if (*end || first < 1 || last < first || last > width)
        return false;
    for (size_t column = 0; column < sheet->columns; column++)
        is_listed[column] |=
            sheet_place(sheet, column) >= first && sheet_place(sheet, column) <= last;
    return true;
}

static bool mark_listed(const PointFile *file, const char *option, const char *list,
                        bool *is_listed, GError **error)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", 0);
    for (char **item = items; *item; item++) {
        if (!mark_by_name(file, g_strstrip(*item), is_listed) &&
            !mark_by_range(file->sheet, *item, is_listed))
            return fail(error, ERROR_USAGE,
                        "%s: %s has no column '%s'; give headings, numbers from 1 to %zu, or "
                        "ranges such as 1-2",
                        option, file->sheet->path, *item,
                        sheet_place(file->sheet, file->sheet->columns - 1));
    }
    return true;
}

static bool has_fractions(const PointFile *file, size_t column)
{
    for (size_t row = file->header_rows; row < file->sheet->rows; row++) {
        const double value = sheet_number(file->sheet, row, column);
        if (value > floor(value))
            return true;
    }
    return false;
}

/* Whole numbers under a heading such as "Patient no.", or in the first column with zeros
 * in front. */
static bool holds_identifiers(const PointFile *file, size_t column, const GRegex *headings)
{
    const Heading heading = sheet_heading(file->sheet, 0, column);
    /* pandas leaves the levels of an index unheaded, from the corner on. */
    const bool is_gap = !*sheet_cell(file->sheet, 0, column) && *sheet_cell(file->sheet, 0, 0);
    bool is_marked = file->header_rows && !is_gap && !heading_only_qualifies(&heading) &&
                     g_regex_match(headings, heading.name, 0, NULL);
    for (size_t row = file->header_rows; column == 0 && row < file->sheet->rows; row++) {
        const char *text = sheet_cell(file->sheet, row, 0);
        is_marked |= text[0] == '0' && g_ascii_isdigit(text[1]);
    }
    return is_marked && file->sheet->columns > 1 && !has_fractions(file, column);
}

/* Of whole numbers: one if they rise, and one if they fill a range in some order. */
static int count_signs_of_identifiers(const PointFile *file, size_t column)
{
    const size_t count = file->sheet->rows - file->header_rows;
    bool rise = true;
    double least = INFINITY, most = -INFINITY, sum = 0;
    for (size_t point = 0; point < count; point++) {
        const double value = point_file_value(file, point, column);
        if (value != floor(value) || (column > 0 && !rise))
            return 0;
        rise &= value > most;
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
    }
    return rise + (most - least + 1 == (double)count && 2 * sum == (double)count * (least + most));
}

/* A third sign is that other coordinates have fractions. Two come about by chance in a short file,
 * and identifiers are seldom beyond the first column. */
static bool refuse_likely_identifiers(const PointFile *file, const bool *is_coordinate,
                                      GError **error)
{
    const Sheet *sheet = file->sheet;
    const size_t row = file->header_rows, count = sheet->rows - row;
    size_t dims = 0;
    bool any_has_fractions = false;
    for (size_t column = 0; column < sheet->columns; column++) {
        dims += is_coordinate[column];
        any_has_fractions =
            any_has_fractions || (is_coordinate[column] && has_fractions(file, column));
    }
    for (size_t column = 0; dims > 1 && count > 2 && column < sheet->columns; column++) {
        const char *heading = sheet_cell(sheet, 0, column);
        const bool is_axis = row && strlen(heading) == 1 && strchr("xyz", *heading);
        if (is_coordinate[column] && !is_axis &&
            count_signs_of_identifiers(file, column) + any_has_fractions >=
                2 + (count < LONG_FILE_ROWS) + (column > 0))
            return sheet_fail(sheet, row, error,
                              "column %zu runs %.20s, %.20s, %.20s, as identifiers do; name it in "
                              "%s if they are, or list the coordinates in %s",
                              sheet_place(sheet, column), sheet_cell(sheet, row, column),
                              sheet_cell(sheet, row + 1, column),
                              sheet_cell(sheet, row + 2, column), NAMING("labels"),
                              NAMING("columns"));
    }
    return true;
}

bool point_columns_find(PointFile *file, const PointOptions *options, GError **error)
{
    Sheet *sheet = file->sheet;
    g_autofree bool *is_numeric = find_numeric(sheet);
    g_autofree bool *is_label = g_new0(bool, sheet->columns);
    g_autofree bool *is_coordinate = g_new0(bool, sheet->columns);
    if (!point_header_find(file, options->header, is_numeric, error) ||
        !mark_listed(file, NAMING("labels"), options->labels, is_label, error) ||
        !mark_listed(file, NAMING("columns"), options->columns, is_coordinate, error))
        return false;
    if (!options->columns || !*options->columns) {
        g_autoptr(GRegex) headings = g_regex_new(IDENTIFIER_HEADINGS, 0, 0, NULL);
        for (size_t column = 0; column < sheet->columns; column++)
            is_coordinate[column] = is_numeric[column] && !is_label[column] &&
                                    !(file->header_rows && heads_labels(sheet, column)) &&
                                    !holds_identifiers(file, column, headings);
        if (!refuse_likely_identifiers(file, is_coordinate, error))
            return false;
    }
    for (size_t column = 0; column < sheet->columns; column++) {
        is_label[column] |= !is_coordinate[column];
        g_array_append_val(is_label[column] ? file->label_columns : file->coordinate_columns,
                           column);
    }
    sheet_remark_on_columns(sheet, "kept as labels, not coordinates", is_label, file->header_rows);
    return true;
}
