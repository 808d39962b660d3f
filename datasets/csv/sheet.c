#include "datasets/csv/sheet.h"

#include "base/files.h"
#include "datasets/csv/csv_records.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBER_BYTES = 64 };

void sheet_free(Sheet *sheet)
{
    g_free(sheet->path);
    g_free(sheet->cells);
    g_free(sheet->numbers);
    g_free(sheet->lines);
    g_clear_pointer(&sheet->text, g_string_chunk_free);
    g_free(sheet);
}

const char *sheet_cell(const Sheet *sheet, size_t row, size_t column)
{
    return sheet->cells[row * sheet->columns + column];
}

double sheet_number(const Sheet *sheet, size_t row, size_t column)
{
    return sheet->numbers[row * sheet->columns + column];
}

bool sheet_fail(const Sheet *sheet, size_t row, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_DATA, "%s, line %zu: %s", sheet->path, sheet->lines[row], message);
}

bool sheet_cell_is(const Sheet *sheet, size_t row, size_t column, const char *word)
{
    for (const char *next = sheet_cell(sheet, row, column); *next && !strchr("([", *next); next++) {
        if ((g_ascii_isalnum(*next) || *next & 0x80) && g_ascii_tolower(*next) != *word++)
            return false;
    }
    return *word == '\0';
}

bool sheet_is_blank(const Sheet *sheet, size_t row, size_t column)
{
    static const char *const words[] = {"", "-", "?", "nan", "na", "n/a", "#n/a", "null", "none"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(sheet_cell(sheet, row, column), words[i]) == 0)
            return true;
    }
    return false;
}

bool sheet_find_column(const Sheet *sheet, const char *word, size_t *column, GError **error)
{
    *column = SIZE_MAX;
    for (size_t i = 0; i < sheet->columns; i++) {
        if (sheet_cell_is(sheet, 0, i, word) && *column != SIZE_MAX)
            return sheet_fail(sheet, 0, error, "two columns are named '%s'; remove one",
                              sheet_cell(sheet, 0, i));
        *column = sheet_cell_is(sheet, 0, i, word) ? i : *column;
    }
    return true;
}

static const char *field_of(const CsvRecords *records, const CsvRecord *record, size_t column)
{
    return column < record->count ? records->fields->pdata[record->first + column] : "";
}

/* With a point or a comma. NAN if the text is anything else. */
static double parse_number(const char *text)
{
    char plain[MAX_NUMBER_BYTES];
    const bool has_minus_sign = g_str_has_prefix(text, "\u2212");
    text += has_minus_sign ? strlen("\u2212") : 0;
    const size_t length = strspn(text, "0123456789.,+-eE");
    if (text[length] != '\0' || length == 0 || length >= sizeof plain)
        return NAN;
    char *end = NULL;
    const double value =
        g_ascii_strtod(g_strdelimit(memcpy(plain, text, length + 1), ",", '.'), &end);
    return *end || !isfinite(value) ? NAN : has_minus_sign ? -value : value;
}

/* A title or a remark above the table has words, and leaves most of the table's columns empty. */
static bool is_title(const CsvRecords *records, const CsvRecord *record, size_t width)
{
    size_t first_filled = 0, last_filled = record->count - 1;
    while (!*field_of(records, record, first_filled))
        first_filled++;
    while (!*field_of(records, record, last_filled))
        last_filled--;
    const char *text = field_of(records, record, first_filled);
    const bool stops_short =
        last_filled + 1 < width && (record->filled == 1 || 2 * record->filled <= width);
    return *text == '#' ? record->count != width || record->filled == 1
                        : stops_short && isnan(parse_number(text));
}

/* The end of the filled fields that most records reach, which leaves out trailing separators. */
static size_t filled_width(const CsvRecords *records)
{
    size_t agreeing = 0, width = csv_records_usual_width(records, &agreeing);
    for (;; width--) {
        for (size_t i = 0; i < records->records->len; i++) {
            if (*field_of(records, &g_array_index(records->records, CsvRecord, i), width - 1))
                return width;
        }
    }
}

/* A row may end early only if the header does not: spreadsheets drop trailing empty cells. */
static bool take_rows(Sheet *sheet, const CsvRecords *records, GError **error)
{
    const CsvRecord *first = (const void *)records->records->data,
                    *end = first + records->records->len;
    const size_t usual = filled_width(records);
    while (first + 1 < end && is_title(records, first, usual))
        first++;
    const size_t width = MAX(usual, first->count);
    g_autofree bool *is_used = g_new0(bool, width);
    size_t size = 0;
    sheet->rows = (size_t)(end - first);
    if (!g_size_checked_mul(&size, sheet->rows, width) ||
        size > 4 * (size_t)records->fields->len + 4096)
        return fail(error, ERROR_DATA,
                    "%s, line %zu: it has %zu cells, far more than the lines below", sheet->path,
                    first->line, width);
    sheet->lines = g_new(size_t, sheet->rows);
    for (size_t row = 0; row < sheet->rows; row++) {
        sheet->lines[row] = first[row].line;
        for (size_t column = 0; column < first[row].count; column++) {
            const char *text = field_of(records, &first[row], column);
            if (*text && column >= width)
                return sheet_fail(
                    sheet, row, error,
                    "'%s' is beyond the last of the %zu columns; is a separator inside a value?",
                    text, width);
            if (*text && !is_used[column]) {
                is_used[column] = true;
                sheet->columns++;
            }
        }
    }
    const char **cell = sheet->cells = g_new(const char *, size);
    for (size_t i = 0; i < size; i++) {
        if (is_used[i % width])
            *cell++ = field_of(records, &first[i / width], i % width);
    }
    return true;
}

static bool may_group_thousands(const char *number)
{
    number += strspn(number, "+-");
    const size_t digits = strcspn(number, ",");
    return *number != '0' && digits >= 1 && digits <= 3 && strlen(number + digits) == 4;
}

/* A comma in a number is a decimal mark only if nothing in the file says otherwise. */
static bool read_numbers(Sheet *sheet, char separator, GError **error)
{
    const size_t count = sheet->rows * sheet->columns;
    size_t with_point = count, with_comma = count;
    bool is_ambiguous = separator != ';';
    sheet->numbers = g_new(double, count);
    for (size_t i = count; i-- > 0;) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): take_rows has set every cell. */
        const char *text = sheet->cells[i];
        sheet->numbers[i] = parse_number(text);
        const char *mark = isnan(sheet->numbers[i]) ? NULL : strpbrk(text, ".,");
        if (mark)
            *(*mark == '.' ? &with_point : &with_comma) = i;
        is_ambiguous &= !mark || *mark == '.' || may_group_thousands(text);
    }
    if (with_comma < count && with_point < count)
        return sheet_fail(sheet, with_comma / sheet->columns, error,
                          "'%s' has a comma, but '%s' in line %zu has a point; use one decimal "
                          "mark and no thousands separator",
                          sheet->cells[with_comma], sheet->cells[with_point],
                          sheet->lines[with_point / sheet->columns]);
    if (with_comma < count && is_ambiguous)
        return sheet_fail(sheet, with_comma / sheet->columns, error,
                          "the comma in '%s' may mark decimals or thousands; use a decimal point "
                          "and no thousands separator",
                          sheet->cells[with_comma]);
    return true;
}

Sheet *sheet_parse(const char *text, size_t size, const char *path, GError **error)
{
    const char *end = NULL;
    if (!g_utf8_validate_len(text, size, &end)) {
        size_t line = 1;
        while (text < end)
            line += *text++ == '\n';
        return fail_null(error, ERROR_DATA,
                         "%s, line %zu: this is not UTF-8 text; save the file as CSV UTF-8", path,
                         line);
    }
    const size_t mark = size > 0 && g_utf8_get_char(text) == 0xfeff ? strlen("\ufeff") : 0;
    g_autoptr(CsvRecords) records = csv_records_split(text + mark, size - mark, path, error);
    if (!records)
        return NULL;
    if (records->records->len == 0)
        return fail_null(error, ERROR_DATA, "%s is empty", path);
    g_autoptr(Sheet) sheet = g_new0(Sheet, 1);
    sheet->path = g_strdup(path);
    sheet->text = g_steal_pointer(&records->text);
    return take_rows(sheet, records, error) && read_numbers(sheet, records->separator, error)
               ? g_steal_pointer(&sheet)
               : NULL;
}

Sheet *sheet_read(const char *path, GError **error)
{
    const bool is_input = strcmp(path, "-") == 0;
    /* The cells, as text and as numbers, take several times the room of the file. */
    g_autoptr(GString) text =
        file_read(is_input ? "/dev/stdin" : path, (size_t)SHEET_MAX_MEGABYTES * 1000000, 8, error);
    return text ? sheet_parse(text->str, text->len, is_input ? "standard input" : path, error)
                : NULL;
}
