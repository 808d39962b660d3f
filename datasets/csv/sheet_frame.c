#include "datasets/csv/sheet_frame.h"

#include "datasets/csv/number.h"

#include <string.h>

enum { TITLES_MAX = 50, LINES_NAMED = 8 };

static bool starts_with_number(const char *text)
{
    return !isnan(number_at(text, '.').value);
}

/* Names fill it to the width of the table, apart from the corner above any row names. */
static bool is_row_of_names(const CsvRecord *record, size_t width)
{
    for (size_t i = 0; i < record->reach; i++) {
        const char *text = record->fields[i];
        if (starts_with_number(text) || (cell_is_blank(text) && (i > 0 || *text)))
            return false;
    }
    return record->reach == width;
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

/* R, and pandas when it prints, leave out the heading above the row names. A decimal comma looks
 * much the same, so the names must be quoted, count the rows, or be words in a file of no commas.
 */
static bool lacks_corner(const Sheet *sheet, size_t header, size_t width)
{
    const CsvRecord *names = &sheet->records[header];
    if (names->count + 1 != width || names->reach != names->count || header + 1 == sheet->rows)
        return false;
    const CsvRecords *split = sheet->split;
    const double first = number_alone(names[1].fields[0], '.').value;
    bool are_counted = first <= 1 && header + 2 < sheet->rows, are_words = split->separator != ',';
    for (size_t row = header + 1; row < sheet->rows; row++) {
        const Number name = number_alone(sheet->records[row].fields[0], '.');
        if (sheet->records[row].count != width || (!isnan(name.value) && name.has_mark))
            return false;
        are_counted &= name.value == first + (double)(row - header - 1);
        are_words &= isnan(name.value);
    }
    if (is_row_of_names(&names[1], width))
        return false;
    return split->has_quotes || (names->count > 1 && !starts_with_number(names->fields[0]) &&
                                 (are_counted || are_words));
}

static bool is_lone_text(const CsvRecord *record, size_t width)
{
    for (size_t i = 0; i + 1 < record->reach; i++) {
        if (*record->fields[i])
            return false;
    }
    return record->reach < width &&
           isnan(number_alone(record->fields[record->reach - 1], '.').value);
}

/* One word just above 1,5 may head a single column with decimal commas. */
static bool may_head_decimals(const Sheet *sheet, size_t row)
{
    const CsvRecord *record = &sheet->records[row], *next = record + 1;
    if (sheet->split->separator != ',' || record->count != 1 || next->count != 2 ||
        next->line != record->line + 1)
        return false;
    g_autofree char *text = csv_record_text(sheet->split, next);
    return !isnan(number_alone(text, ',').value);
}

/* A title is alone on its line, or has another width than the table and is above a full header. */
static size_t count_titles(const Sheet *sheet, size_t width)
{
    size_t titles = 0;
    for (size_t row = 0; row + 1 < MIN(sheet->rows, TITLES_MAX); row++) {
        const CsvRecord *record = &sheet->records[row];
        if (is_row_of_names(record, width) || lacks_corner(sheet, row, width))
            return row;
        if (record->reach == width)
            break;
        titles += titles == row && is_lone_text(record, width) && !may_head_decimals(sheet, row);
    }
    return titles;
}

static const char *keep(Sheet *sheet, char *text)
{
    g_ptr_array_add(sheet->made, text);
    return text;
}

/* A first row with room for `count` fields, which the caller sets. */
static CsvRecord new_header(Sheet *sheet, size_t count, uint32_t line)
{
    const char **fields = g_new(const char *, count);
    g_ptr_array_add(sheet->made, (void *)fields);
    sheet->has_sure_header = true;
    return (CsvRecord){
        .fields = fields, .count = (uint32_t)count, .reach = (uint32_t)count, .line = line};
}

static void add_corner(Sheet *sheet)
{
    const CsvRecord names = sheet->records[0];
    sheet->records[0] = new_header(sheet, names.count + 1, names.line);
    for (size_t i = 0; i <= names.count; i++)
        sheet->records[0].fields[i] = i == 0 ? "" : names.fields[i - 1];
}

/* Such as id, 500, 1000. */
static bool names_then_numbers(const CsvRecord *record, size_t width)
{
    for (size_t i = 0; i < record->reach; i++) {
        if (starts_with_number(record->fields[i]) != (i > 0))
            return false;
    }
    return record->reach == width && width > 2;
}

/* NumPy writes the header as the last comment above the rows, with any separator. */
static void take_commented_header(Sheet *sheet, const CsvRecord *comment, size_t width)
{
    g_autofree char *text = csv_record_text(sheet->split, comment);
    g_autoptr(CsvRecords) split =
        csv_records_split(g_string_new(text + strspn(text, "#%")), "", NULL);
    if (!split || split->records->len != 1 || strpbrk(text, ":`") ||
        !(is_row_of_names(csv_record(split, 0), width) ||
          names_then_numbers(csv_record(split, 0), width)))
        return;
    memmove(sheet->records + 1, sheet->records, sheet->rows++ * sizeof(CsvRecord));
    sheet->records[0] = new_header(sheet, width, comment->line);
    for (size_t i = 0; i < width; i++)
        sheet->records[0].fields[i] = keep(sheet, g_strdup(csv_record(split, 0)->fields[i]));
}

static bool is_row_of_units(const CsvRecord *record)
{
    size_t units = 0;
    for (size_t i = 0; i < record->reach; i++) {
        const Heading heading = heading_of(record->fields[i]);
        if (*heading.name && !heading_is(&heading, UNIT_HEADINGS))
            return false;
        units += heading_has_unit(&heading);
    }
    return units > 0;
}

static void join_units_to_header(Sheet *sheet)
{
    const CsvRecord names = sheet->records[0], units = sheet->records[1];
    sheet->records[0] = new_header(sheet, names.count, names.line);
    for (size_t i = 0; i < names.count; i++) {
        const Heading unit = heading_of(csv_field(&units, i));
        sheet->records[0].fields[i] =
            heading_only_qualifies(&unit)
                ? keep(sheet, g_strdup_printf("%s (%s)", names.fields[i], units.fields[i]))
                : names.fields[i];
    }
    memmove(sheet->records + 1, sheet->records + 2, (--sheet->rows - 1) * sizeof(CsvRecord));
}

/* The comment just above the first row, or NULL. */
static const CsvRecord *comment_above(const Sheet *sheet)
{
    const CsvRecord *above = NULL;
    for (size_t i = 0; csv_record(sheet->split, i)->line < sheet->records[0].line; i++)
        above = csv_record(sheet->split, i);
    return above && above->is_comment ? above : NULL;
}

static bool has_numbers(const CsvRecord *record)
{
    for (size_t i = 0; i < record->reach; i++) {
        if (starts_with_number(record->fields[i]))
            return true;
    }
    return false;
}

/* Returns the line of a row of units that has joined the header, or 0. */
static size_t shape_header(Sheet *sheet)
{
    const size_t width = table_width(sheet), titles = count_titles(sheet, width);
    sheet->rows -= titles;
    memmove(sheet->records, sheet->records + titles, sheet->rows * sizeof(CsvRecord));
    const CsvRecord *comment = comment_above(sheet);
    if (lacks_corner(sheet, 0, width))
        add_corner(sheet);
    else if (comment && has_numbers(&sheet->records[0]))
        take_commented_header(sheet, comment, width);
    if (sheet->rows < 3 || has_numbers(&sheet->records[0]) || !is_row_of_units(&sheet->records[1]))
        return 0;
    const size_t line = sheet_line(sheet, 1);
    join_units_to_header(sheet);
    return line;
}

/* Names the titles and comments in the remark, and keeps those above the table. */
static bool account_for_rest(Sheet *sheet, size_t units_line, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0, row = 0; i < sheet->split->records->len; i++) {
        const CsvRecord *record = csv_record(sheet->split, i);
        const bool is_row = row < sheet->rows && record->line == sheet_line(sheet, row);
        row += is_row;
        if (is_row || record->line == units_line)
            continue;
        g_autofree char *text = csv_record_text(sheet->split, record);
        if (row == 0)
            g_string_append_printf(sheet->preamble, "%s\n", text);
        else if (g_str_has_prefix(text, "# name:"))
            return fail(error, ERROR_DATA,
                        "%s, line %u: a second variable starts here; save only one matrix",
                        sheet->path, record->line);
        if (++count <= LINES_NAMED)
            g_string_append_printf(lines, "%s%u", count > 1 ? ", " : "", record->line);
    }
    if (count > LINES_NAMED)
        g_string_append_printf(lines, " and %zu more", count - LINES_NAMED);
    if (count > 0)
        sheet_remark(sheet, "skipped as a title or comment: line %s", lines->str);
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
                          record->fields[record->reach - 1], width, sheet_line(sheet, 0));
    if (sheet->split->separator == ' ' && record->count < width && record->count > 1)
        return sheet_fail(sheet, row, error,
                          "it has %u cells, but line %zu has %zu; write NA in a gap, or separate "
                          "the cells with commas",
                          record->count, sheet_line(sheet, 0), width);
    return true;
}

static bool find_columns(Sheet *sheet, GError **error)
{
    const size_t width = sheet->records[0].count;
    if (width > (4 * sheet->split->field_count + 4096) / sheet->rows)
        return sheet_fail(sheet, 0, error,
                          "it has %zu cells, far more than the lines below; mend or remove it",
                          width);
    for (size_t row = 1; row < sheet->rows; row++) {
        if (!check_width(sheet, row, error))
            return false;
    }
    sheet->sources = g_new(size_t, width);
    for (size_t source = 0; source < width; source++) {
        size_t row = 0;
        while (row < sheet->rows && !*csv_field(&sheet->records[row], source))
            row++;
        if (row < sheet->rows)
            sheet->sources[sheet->columns++] = source;
    }
    return true;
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
    const size_t units_line = shape_header(sheet);
    return account_for_rest(sheet, units_line, error) && find_columns(sheet, error);
}
