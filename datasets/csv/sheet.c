#include "datasets/csv/sheet.h"

#include "datasets/csv/decimal_mark.h"
#include "datasets/csv/decode.h"
#include "datasets/csv/sheet_frame.h"
#include "datasets/csv/unpack.h"

#include <string.h>

enum { ITEMS_NAMED = 8 };

void sheet_free(Sheet *sheet)
{
    g_free(sheet->path);
    g_free(sheet->records);
    g_free(sheet->sources);
    g_string_free(sheet->preamble, true);
    g_string_free(sheet->remark, true);
    csv_records_free(sheet->split);
    g_free(sheet->made_header);
    g_free(sheet);
}

Sheet *sheet_of(GString *bytes, const char *path, const Work *work, GError **error)
{
    g_autofree char *encoding = NULL;
    GString *text = decode_text(bytes, path, &encoding, error);
    CsvRecords *split = text ? csv_records_split(text, path, work, error) : NULL;
    if (!split)
        return NULL;
    g_autoptr(Sheet) sheet = g_new(Sheet, 1);
    *sheet = (Sheet){.path = g_strdup(path),
                     .preamble = g_string_new(NULL),
                     .remark = g_string_new(NULL),
                     .split = split};
    if (split->widest > SHEET_MAX_COLUMNS)
        return fail_null(error, ERROR_DATA, "%s has a line of %zu cells, and the limit is %d", path,
                         split->widest, SHEET_MAX_COLUMNS);
    if (encoding && !g_str_has_prefix(encoding, "UTF-"))
        sheet_remark(sheet, "read as %s; save it as CSV UTF-8 if a letter comes out wrong",
                     encoding);
    if (!sheet_find_frame(sheet, error) || !sheet_find_decimal_mark(sheet, error))
        return NULL;
    return g_steal_pointer(&sheet);
}

Sheet *sheet_parse(const char *text, size_t size, const char *path, GError **error)
{
    return sheet_of(g_string_new_len(text, (gssize)size), path, &(Work){0}, error);
}

Sheet *sheet_read(const char *path, GError **error)
{
    GString *bytes = table_file_read(path, error);
    return bytes ? sheet_of(bytes, table_file_name(path), &(Work){0}, error) : NULL;
}

bool cell_is_blank(const char *text)
{
    static const char *const words[] = {
        "",       "-",      "?", "nan", "na", "n/a",  "#n/a",    "<na>",    "null",    "none",
        "\u2013", "\u2014", ".", "..",  "--", "n.a.", "missing", "#div/0!", "#value!", "#num!"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}

void sheet_row_numbers(const Sheet *sheet, size_t row, double *values)
{
    const CsvRecord *record = &sheet->records[row];
    const size_t width = sheet_width(sheet), count = MIN(record->count, width);
    numbers_in_fields(record->fields, count, sheet->decimal_mark, values);
    for (size_t source = count; source < width; source++)
        values[source] = NAN;
}

bool sheet_has_integer(const Sheet *sheet, size_t row, size_t column)
{
    const char fractional[] = {sheet->decimal_mark, 'e', 'E', '\0'};
    return sheet_has_number(sheet, row, column) &&
           !strpbrk(sheet_cell(sheet, row, column), fractional);
}

bool sheet_cell_is_unique(const Sheet *sheet, size_t row, size_t column)
{
    for (size_t other = 0; other < sheet->rows; other++) {
        if (other != row &&
            g_str_equal(sheet_cell(sheet, other, column), sheet_cell(sheet, row, column)))
            return false;
    }
    return true;
}

Heading sheet_heading(const Sheet *sheet, size_t row, size_t column)
{
    return heading_of(sheet_cell(sheet, row, column));
}

bool sheet_find_column(const Sheet *sheet, const char *names, size_t *column, GError **error)
{
    *column = SIZE_MAX;
    for (size_t i = 0; i < sheet->columns; i++) {
        const Heading heading = sheet_heading(sheet, 0, i);
        if (!heading_is(&heading, names))
            continue;
        if (*column != SIZE_MAX)
            return sheet_fail(sheet, 0, error, "two columns are named '%.40s'; remove one",
                              sheet_cell(sheet, 0, i));
        *column = i;
    }
    return true;
}

bool sheet_units(const Sheet *sheet, size_t row, size_t column, Units *units, GError **error)
{
    const Heading heading = sheet_heading(sheet, row, column);
    *units = heading.units;
    return cell_is_blank(sheet_cell(sheet, row, column)) ||
           (!*heading.name && heading_has_unit(&heading)) ||
           sheet_fail(sheet, row, error,
                      "'%.40s' is not a unit; give mm, cm, m, in, ft, degrees or radians, and "
                      "write decimals with a point",
                      sheet_cell(sheet, row, column));
}

bool sheet_quantity(const Sheet *sheet, size_t row, size_t column, UnitKind kind, Units units,
                    double *value, GError **error)
{
    static const char *const examples[] = {[KIND_LENGTH] = "a length, such as 15.2, 152 mm or 6 in",
                                           [KIND_ANGLE] = "an angle, such as 20 or 0.35 rad"};
    const char *text = sheet_cell(sheet, row, column);
    const CellQuantity quantity = quantity_of(text, sheet->decimal_mark);
    if (isnan(quantity.value) || quantity.units.size[!kind] != 0)
        return sheet_fail(sheet, row, error, "column %zu has '%.40s'; give %s",
                          sheet_place(sheet, column), text, examples[kind]);
    const double size =
        quantity.units.size[kind] != 0 ? quantity.units.size[kind] : units.size[kind];
    if (size == 0 && text_mentions_other_unit(sheet->preamble->str, kind))
        return sheet_fail(sheet, row, error,
                          "'%.40s' has no unit, but a title or comment names one; put the "
                          "unit in the column's heading",
                          text);
    *value = size == 0 ? quantity.value : quantity.value * size;
    return true;
}

void sheet_remark(Sheet *sheet, const char *format, ...)
{
    if (sheet->remark->len == 0)
        g_string_printf(sheet->remark, "%s: ", sheet->path);
    else
        g_string_append(sheet->remark, "; ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(sheet->remark, format, arguments);
    va_end(arguments);
}

void sheet_remark_on_list(Sheet *sheet, const char *what, const GPtrArray *texts)
{
    for (size_t i = 0; i < MIN(texts->len, ITEMS_NAMED); i++) {
        if (i == 0)
            sheet_remark(sheet, "%s", what);
        g_autofree char *whole_letters = g_utf8_make_valid(texts->pdata[i], -1);
        g_string_append_printf(sheet->remark, "%s %s", i ? "," : "", whole_letters);
    }
    if (texts->len > ITEMS_NAMED)
        g_string_append_printf(sheet->remark, " and %u more", texts->len - ITEMS_NAMED);
}

void sheet_remark_on_columns(Sheet *sheet, const char *what, const bool *is_marked, bool has_header)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t column = 0; column < sheet->columns; column++) {
        const char *heading = has_header ? sheet_cell(sheet, 0, column) : "";
        if (is_marked[column])
            g_ptr_array_add(names, *heading
                                       ? g_strdup_printf("'%.40s'", heading)
                                       : g_strdup_printf("column %zu", sheet_place(sheet, column)));
    }
    g_autofree char *lead = g_strconcat(what, ":", NULL);
    sheet_remark_on_list(sheet, lead, names);
}

bool sheet_fail(const Sheet *sheet, size_t row, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *whole_letters = g_utf8_make_valid(message, -1);
    return fail(error, ERROR_DATA, "%s, line %zu: %s", sheet->path, sheet_line(sheet, row),
                whole_letters);
}
