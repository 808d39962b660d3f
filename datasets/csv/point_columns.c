#include "datasets/csv/point_columns.h"

#include "datasets/csv/number.h"
#include "datasets/csv/point_header.h"

#include <string.h>

enum { LONG_FILE_ROWS = 10 };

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

/* What the first column's numbers have in common with identifiers. */
typedef struct Signs {
    bool are_whole, are_padded, rise, fill_range;
} Signs;

static Signs signs_of_identifiers(const PointFile *file)
{
    const Sheet *sheet = file->sheet;
    const size_t count = sheet->rows - file->header_rows;
    Signs signs = {.are_whole = true, .rise = true};
    double least = INFINITY, most = -INFINITY, sum = 0;
    for (size_t point = 0; point < count && signs.are_whole; point++) {
        const char *text = point_file_text(file, point, 0);
        const double value = point_file_value(file, point, 0);
        signs.are_whole = value == floor(value);
        signs.are_padded |= text[0] == '0' && g_ascii_isdigit(text[1]);
        signs.rise &= value > most;
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
    }
    signs.fill_range =
        most - least + 1 == (double)count && 2 * sum == (double)count * (least + most);
    return signs;
}

/* Makes the first column a label if it surely holds identifiers, and fails if it may. */
static bool settle_first_column(const PointFile *file, bool *is_coordinate, GError **error)
{
    const Sheet *sheet = file->sheet;
    const Heading heading = file->header_rows ? sheet_heading(sheet, 0, 0) : (Heading){0};
    const Signs signs = signs_of_identifiers(file);
    if (!is_coordinate[0] || !signs.are_whole || heading_is(&heading, "x"))
        return true;
    bool has_others = false, others_have_fractions = false;
    for (size_t column = 1; column < sheet->columns && !others_have_fractions; column++) {
        has_others |= is_coordinate[column];
        others_have_fractions = is_coordinate[column] && has_fractions(file, column);
    }
    if (has_others &&
        (signs.are_padded ||
         heading_is(&heading, "no nr num number sample obs case record item key code"))) {
        is_coordinate[0] = false;
        return true;
    }
    /* In a short file, two of the three signs come about by chance. */
    const size_t row = file->header_rows, count = sheet->rows - row, place = sheet_place(sheet, 0);
    if (!has_others || count < 3 ||
        signs.rise + signs.fill_range + others_have_fractions < (count < LONG_FILE_ROWS ? 3 : 2))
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
    if (!options->columns || !*options->columns) {
        for (size_t column = 0; column < sheet->columns; column++)
            is_coordinate[column] = is_numeric[column] && !is_label[column] &&
                                    !(file->header_rows && heads_labels(sheet, column));
        if (!settle_first_column(file, is_coordinate, error))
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
