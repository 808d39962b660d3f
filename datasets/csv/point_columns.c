#include "datasets/csv/point_columns.h"

#include "datasets/csv/number.h"
#include "datasets/csv/point_header.h"

#include <string.h>

enum { LONG_FILE_ROWS = 10 };

static bool starts_with_currency(const char *text)
{
    return g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_CURRENCY_SYMBOL;
}

/* Such as 12%, $5, 3 cm or (0.5): not a label, but not to be read as it is either. */
static bool is_dressed_number(const char *text, char mark)
{
    const bool has_prefix = *text == '(' || starts_with_currency(text);
    const Number number = number_at(has_prefix ? g_utf8_next_char(text) : text, mark);
    if (isnan(number.value))
        return false;
    const char *rest = number.end;
    while (g_unichar_isspace(g_utf8_get_char(rest)))
        rest = g_utf8_next_char(rest);
    if (g_utf8_strlen(rest, -1) <= 1 && (strchr("%,;)", *rest) || starts_with_currency(rest)))
        return true;
    return !strpbrk(rest, "-/:") && !isnan(quantity_of(text, mark).value);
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

/* 3, 2-5, 2..5, or 2- for all from the second. */
static bool mark_by_range(const Sheet *sheet, const char *range, bool *is_listed)
{
    const size_t width = sheet_place(sheet, sheet->columns - 1);
    char *end = NULL;
    const guint64 first = g_ascii_strtoull(range, &end, 10);
    guint64 last = first;
    if (*end == '-' || g_str_has_prefix(end, "..")) {
        end += *end == '-' ? 1 : 2;
        last = *end ? g_ascii_strtoull(end, &end, 10) : width;
    }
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

/* Whole numbers under a heading such as "No.", or with zeros in front as in 007. */
static bool starts_with_identifiers(const PointFile *file)
{
    const Sheet *sheet = file->sheet;
    bool is_padded = false;
    for (size_t row = file->header_rows; row < sheet->rows; row++) {
        const char *text = sheet_cell(sheet, row, 0);
        if (!sheet_has_integer(sheet, row, 0))
            return false;
        is_padded |= text[0] == '0' && text[1] != '\0' &&
                     strlen(text) == strlen(sheet_cell(sheet, sheet->rows - 1, 0));
    }
    const Heading heading = sheet_heading(sheet, 0, 0);
    return is_padded ||
           (file->header_rows &&
            heading_is(&heading, "no nr num number sample obs case record item key code"));
}

/* Whole numbers beside other coordinates, which rise or which fill a range in some order. */
static bool may_be_identifiers(const PointFile *file, const bool *is_coordinate)
{
    const Sheet *sheet = file->sheet;
    if (!is_coordinate[0] || (file->header_rows && strcmp(sheet_cell(sheet, 0, 0), "x") == 0) ||
        has_fractions(file, 0))
        return false;
    const size_t count = sheet->rows - file->header_rows;
    double least = INFINITY;
    bool rises = true;
    for (size_t point = 0; point < count; point++) {
        least = fmin(least, point_file_value(file, point, 0));
        rises &=
            point == 0 || point_file_value(file, point, 0) > point_file_value(file, point - 1, 0);
    }
    g_autofree bool *is_seen = g_new0(bool, count);
    bool fills_range = true;
    for (size_t point = 0; point < count && fills_range; point++) {
        const double offset = point_file_value(file, point, 0) - least;
        fills_range = offset < (double)count && !is_seen[(size_t)offset];
        if (fills_range)
            is_seen[(size_t)offset] = true;
    }
    bool has_others = false, others_have_fractions = false;
    for (size_t column = 1; column < sheet->columns; column++) {
        has_others |= is_coordinate[column];
        others_have_fractions =
            others_have_fractions || (is_coordinate[column] && has_fractions(file, column));
    }
    /* In a short file, two of the three signs come about by chance. */
    const int signs = rises + fills_range + others_have_fractions;
    return has_others && signs >= (count < LONG_FILE_ROWS ? 3 : 2);
}

static bool choose_by_content(const PointFile *file, const bool *is_numeric, const bool *is_label,
                              bool *is_coordinate, GError **error)
{
    const Sheet *sheet = file->sheet;
    for (size_t column = 0; column < sheet->columns; column++)
        is_coordinate[column] = is_numeric[column] && !is_label[column] &&
                                !(file->header_rows && heads_labels(sheet, column));
    if (sheet->columns > 1 && starts_with_identifiers(file))
        is_coordinate[0] = false;
    const size_t row = file->header_rows, place = sheet_place(sheet, 0);
    if (row + 2 >= sheet->rows || !may_be_identifiers(file, is_coordinate))
        return true;
    return sheet_fail(
        sheet, row, error,
        "column %zu runs %.20s, %.20s, %.20s, as identifiers do; give --labels %zu if "
        "they are, or --columns %zu- if it is a coordinate",
        place, sheet_cell(sheet, row, 0), sheet_cell(sheet, row + 1, 0),
        sheet_cell(sheet, row + 2, 0), place, place);
}

bool point_columns_find(PointFile *file, const PointOptions *options, GError **error)
{
    Sheet *sheet = file->sheet;
    g_autofree bool *is_numeric = find_numeric(sheet);
    g_autofree bool *is_label = g_new0(bool, sheet->columns);
    g_autofree bool *is_coordinate = g_new0(bool, sheet->columns);
    if (!point_header_find(file, options->header, is_numeric, error) ||
        !mark_listed(file, "--labels", options->labels, is_label, error) ||
        !mark_listed(file, "--columns", options->columns, is_coordinate, error))
        return false;
    const bool is_chosen = options->columns && *options->columns;
    if (!is_chosen && !choose_by_content(file, is_numeric, is_label, is_coordinate, error))
        return false;
    for (size_t column = 0; column < sheet->columns; column++) {
        is_label[column] |= !is_coordinate[column];
        g_array_append_val(is_label[column] ? file->label_columns : file->coordinate_columns,
                           column);
    }
    sheet_remark_on_columns(sheet, "kept as labels, not coordinates", is_label, file->header_rows);
    return true;
}
