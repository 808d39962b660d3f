#include "datasets/csv/sheet_frame.h"

#include "datasets/csv/number.h"

#include <string.h>

enum { TITLES_MAX = 50 };

static bool has_numbers(const CsvRecord *record)
{
    EACH_FIELD (field, record) {
        if (!isnan(leading_number(field, '.').value))
            return true;
    }
    return false;
}

/* How far the usual records are filled, which leaves out trailing separators. */
static size_t table_width(const Sheet *sheet)
{
    size_t agreeing = 0, width = 0;
    const size_t usual = csv_records_usual_count(sheet->split, &agreeing);
    for (size_t row = 0; row < sheet->rows; row++) {
        if (sheet->records[row].count == usual)
            width = MAX(width, sheet->records[row].reach);
    }
    return width;
}

/* R leaves out the heading above the row names. A title or a decimal comma looks much the same, so
 * the row names must be quoted, count the rows, or be words in a file of no commas. */
static bool lacks_corner(const Sheet *sheet, size_t header, size_t width)
{
    const CsvRecord *names = &sheet->records[header];
    if (names->count + 1 != width || header + 1 == sheet->rows || !has_numbers(&names[1]))
        return false;
    const double first = number_alone(names[1].fields, '.').value;
    bool are_counted = first <= 1 && header + 2 < sheet->rows,
         are_words = sheet->split->separator != ',';
    for (size_t row = header + 1; row < sheet->rows; row++) {
        const Number name = number_alone(sheet->records[row].fields, '.');
        if (sheet->records[row].count != width || (!isnan(name.value) && name.has_mark))
            return false;
        are_counted &= name.value == first + (double)(row - header - 1);
        are_words &= isnan(name.value);
    }
    return sheet->split->has_quotes ||
           (names->count > 1 && !has_numbers(names) && (are_counted || are_words));
}

/* Titles are the short lines above a header, or else the lines of one text at the top. */
static size_t count_titles(const Sheet *sheet, size_t width)
{
    size_t texts = 0;
    for (size_t row = 0; row + 1 < MIN(sheet->rows, TITLES_MAX); row++) {
        const CsvRecord *record = &sheet->records[row];
        if (lacks_corner(sheet, row, width))
            return row;
        if (record->reach == width) {
            if (!has_numbers(record) && !cell_is_blank(csv_field(record, width - 1)))
                return row;
            break;
        }
        /* A text just above 1,5 may head one column with decimal commas. */
        g_autofree char *below = csv_record_text(sheet->split, &record[1]);
        const bool may_head = record->count == 1 && sheet->split->separator == ',' &&
                              !isnan(number_alone(below, ',').value);
        texts += texts == row && record->reach == 1 && !may_head &&
                 isnan(number_alone(record->fields, '.').value);
    }
    return texts;
}

/* Takes the names, and makes them the first row. */
static void set_header(Sheet *sheet, char **names, uint32_t line)
{
    const uint32_t count = g_strv_length(names);
    GString *fields = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_c(g_string_append(fields, names[i]), '\0');
    g_strfreev(names);
    sheet->records[0] = (CsvRecord){.fields = fields->str,
                                    .size = (uint32_t)fields->len,
                                    .count = count,
                                    .reach = count,
                                    .line = line};
    g_free(sheet->made_header);
    sheet->made_header = g_string_free(fields, false);
}

/* As `width` names, with empty ones in front. */
static char **names_of(const CsvRecord *record, size_t width)
{
    char **names = g_new0(char *, width + 1);
    for (size_t i = 0; i < width; i++)
        names[i] =
            g_strdup(i + record->count < width ? "" : csv_field(record, i + record->count - width));
    return names;
}

/* NumPy writes the header as the last comment above the rows, with any separator. */
static void take_commented_header(Sheet *sheet, size_t width)
{
    const CsvRecord *above = NULL;
    for (size_t i = 0; csv_record(sheet->split, i)->line < sheet_line(sheet, 0); i++)
        above = csv_record(sheet->split, i);
    if (!above || !above->is_comment)
        return;
    g_autofree char *text = csv_record_text(sheet->split, above);
    g_autoptr(CsvRecords) split =
        csv_records_split(g_string_new(text + strspn(text, "#%")), "", &(Work){0}, NULL);
    if (!split || split->records->len != 1 || csv_record(split, 0)->count != width ||
        strchr(text, ':'))
        return;
    memmove(sheet->records + 1, sheet->records, sheet->rows++ * sizeof(CsvRecord));
    set_header(sheet, names_of(csv_record(split, 0), width), above->line);
}

/* Returns the line of a row of units that has joined the header above it, or 0. */
static size_t join_row_of_units(Sheet *sheet)
{
    if (sheet->rows < 3 || has_numbers(&sheet->records[0]))
        return 0;
    const CsvRecord names = sheet->records[0], units = sheet->records[1];
    g_auto(GStrv) joined = g_new0(char *, names.count + 1);
    bool has_units = false;
    for (size_t i = 0; i < names.count; i++) {
        const Heading unit = heading_of(csv_field(&units, i));
        if (*unit.name && !heading_is(&unit, UNIT_HEADINGS))
            return 0;
        has_units |= heading_has_unit(&unit);
        joined[i] = heading_only_qualifies(&unit)
                        ? g_strdup_printf("%s (%s)", csv_field(&names, i), csv_field(&units, i))
                        : g_strdup(csv_field(&names, i));
    }
    if (!has_units)
        return 0;
    set_header(sheet, g_steal_pointer(&joined), names.line);
    memmove(sheet->records + 1, sheet->records + 2, (--sheet->rows - 1) * sizeof(CsvRecord));
    return units.line;
}

/* Names the titles and comments in the remark, and keeps their text. */
static bool account_for_rest(Sheet *sheet, size_t units_line, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0, row = 0; i < sheet->split->records->len; i++) {
        const CsvRecord *record = csv_record(sheet->split, i);
        const bool is_row = row < sheet->rows && record->line == sheet_line(sheet, row);
        row += is_row;
        if (is_row || record->line == units_line)
            continue;
        g_autofree char *text = csv_record_text(sheet->split, record);
        g_string_append_printf(sheet->preamble, "%s\n", text);
        if (row > 0 && g_str_has_prefix(text, "# name:"))
            return fail(error, ERROR_DATA,
                        "%s, line %u: a second variable starts here; save only one matrix",
                        sheet->path, record->line);
        g_ptr_array_add(lines, g_strdup_printf("%u", record->line));
    }
    sheet_remark_on_list(sheet, "skipped as a title or comment: line", lines);
    return true;
}

/* A row may end early, as spreadsheets drop empty cells at the end. With spaces for separators,
 * nothing would show which of its cells is the missing one. */
static bool check_width(const Sheet *sheet, size_t row, GError **error)
{
    const CsvRecord *record = &sheet->records[row];
    const size_t width = sheet->records[0].count;
    if (record->reach > width)
        return sheet_fail(sheet, row, error,
                          "'%.40s' is beyond column %zu, the last of line %zu; give every column a "
                          "heading, and write decimals with a point",
                          csv_field(record, record->reach - 1), width, sheet_line(sheet, 0));
    if (sheet->split->separator == ' ' && record->count < width && record->count > 1)
        return sheet_fail(sheet, row, error,
                          "it has %u cells, but line %zu has %zu; write NA in a gap, or separate "
                          "the cells with commas",
                          record->count, sheet_line(sheet, 0), width);
    return true;
}

static bool check_widths(const Sheet *sheet, GError **error)
{
    const size_t width = sheet->records[0].count;
    if (width > (4 * sheet->split->field_count + 4096) / sheet->rows)
        return sheet_fail(sheet, 0, error,
                          "it has %zu cells, far more than the lines below; correct or remove it",
                          width);
    for (size_t row = 1; row < sheet->rows; row++) {
        if (!check_width(sheet, row, error))
            return false;
    }
    return true;
}

/* Those that are not empty. */
static void find_columns(Sheet *sheet)
{
    const size_t width = sheet->records[0].count;
    g_autofree bool *is_filled = g_new0(bool, width);
    for (size_t row = 0; row < sheet->rows; row++) {
        if (!memchr(is_filled, false, sheet->records[row].reach))
            continue;
        size_t source = 0;
        EACH_FIELD (field, &sheet->records[row]) {
            if (*field)
                is_filled[source] = true;
            source++;
        }
    }
    sheet->sources = g_new(size_t, width);
    for (size_t source = 0; source < width; source++) {
        if (is_filled[source])
            sheet->sources[sheet->columns++] = source;
    }
}

bool sheet_find_frame(Sheet *sheet, GError **error)
{
    const size_t count = sheet->split->records->len;
    sheet->records = g_new0(CsvRecord, count);
    for (size_t i = 0; i < count; i++) {
        if (!csv_record(sheet->split, i)->is_comment)
            sheet->records[sheet->rows++] = *csv_record(sheet->split, i);
    }
    if (sheet->rows == 0)
        return fail(error, ERROR_DATA, "%s is empty%s", sheet->path,
                    count ? " but for comments" : "");
    const size_t width = table_width(sheet), titles = count_titles(sheet, width);
    sheet->rows -= titles;
    memmove(sheet->records, sheet->records + titles, sheet->rows * sizeof(CsvRecord));
    if (lacks_corner(sheet, 0, width))
        set_header(sheet, names_of(&sheet->records[0], width), sheet->records[0].line);
    else if (has_numbers(&sheet->records[0]))
        take_commented_header(sheet, width);
    const size_t units_line = join_row_of_units(sheet);
    if (!account_for_rest(sheet, units_line, error) || !check_widths(sheet, error))
        return false;
    find_columns(sheet);
    return true;
}
