#include "datasets/csv/csv_records.h"

#include "datasets/csv/number.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { SAMPLE_BYTES = 1 << 14, SAMPLE_LINES = 8 };

typedef struct Splitting {
    CsvRecords *records;
    size_t capacity; /* of records->fields */
    char *room;      /* for the next field */
    CsvRecord current;
    uint32_t line;
    bool follows_return;
} Splitting;

void csv_records_free(CsvRecords *records)
{
    g_array_unref(records->records);
    g_free((void *)records->fields);
    g_free(records->text);
    g_free(records);
}

static bool is_space_at(const char *text)
{
    if (!(*text & 0x80))
        return g_ascii_isspace(*text);
    const gunichar letter = g_utf8_get_char(text);
    return g_unichar_isspace(letter) || g_unichar_type(letter) == G_UNICODE_FORMAT;
}

static const char *trim(char *text, char *end)
{
    while (text < end && is_space_at(text))
        text = g_utf8_next_char(text);
    while (text < end && !g_ascii_isgraph(end[-1]) && is_space_at(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return text;
}

/* Between spaces, "azimuth (deg)" is one heading. */
static bool continues_heading(const Splitting *splitting, const char *field, size_t size)
{
    return splitting->records->separator == ' ' && splitting->current.count > 0 && size > 2 &&
           (*field == '(' || *field == '[') && !g_ascii_isdigit(field[1]);
}

/* The fields overwrite the text that libcsv has passed, which is never shorter than they are. */
static void take_field(void *field, size_t size, void *context)
{
    Splitting *splitting = context;
    CsvRecords *records = splitting->records;
    if (size == 0 && records->separator == ' ')
        return;
    char *start = splitting->room;
    if (size > 0)
        memcpy(start, field, size);
    splitting->room += size + 1;
    splitting->follows_return = false;
    for (size_t i = 0; records->has_quotes && i < size; i++)
        splitting->line += start[i] == '\n';
    const char *text = trim(start, start + size);
    if (continues_heading(splitting, start, size)) {
        start[-1] = ' ';
        return;
    }
    if (records->field_count == splitting->capacity) {
        splitting->capacity = 2 * splitting->capacity + 64;
        records->fields = g_renew(const char *, records->fields, splitting->capacity);
    }
    records->fields[records->field_count++] = text;
    splitting->current.count++;
    if (*text)
        splitting->current.reach = splitting->current.count;
}

static void end_record(int terminator, void *context)
{
    Splitting *splitting = context;
    if (splitting->current.reach > 0)
        g_array_append_val(splitting->records->records, splitting->current);
    else
        splitting->records->field_count -= splitting->current.count;
    splitting->line += !(terminator == '\n' && splitting->follows_return);
    splitting->follows_return = terminator == '\r';
    splitting->current = (CsvRecord){.line = splitting->line};
}

static bool is_number(const char *text)
{
    return !isnan(number_alone(text, '.').value) || !isnan(number_alone(text, ',').value);
}

/* A label such as #ff0000 or #12 starts a row, not a comment, if numbers follow it. */
static bool is_comment(const CsvRecord *record, char separator)
{
    const char *first = record->fields[0];
    if (*first != '#' && *first != '%')
        return false;
    if (first[1] == ' ' || (first[1] == '\0' && separator == ' '))
        return true;
    for (size_t i = 1; i < record->count; i++) {
        if (is_number(record->fields[i]))
            return false;
    }
    return true;
}

/* Takes the text, and splits it from `start`. Sets *open_line if it ends inside quotes. */
static CsvRecords *split_by(char separator, char *text, size_t start, size_t size,
                            size_t *open_line)
{
    CsvRecords *records = g_new(CsvRecords, 1);
    *records = (CsvRecords){.separator = separator,
                            .has_quotes = memchr(text, '"', size) != NULL,
                            .records = g_array_new(false, false, sizeof(CsvRecord)),
                            .text = text};
    Splitting splitting = {.records = records, .room = text, .current.line = 1, .line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    csv_set_realloc_func(&parser, g_realloc);
    csv_set_free_func(&parser, g_free);
    csv_parse(&parser, text + start, size - start, take_field, end_record, &splitting);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    *open_line =
        csv_fini(&parser, take_field, end_record, &splitting) != 0 ? splitting.current.line : 0;
    csv_free(&parser);
    const char **fields = records->fields;
    for (size_t i = 0; i < records->records->len; i++) {
        CsvRecord *record = &g_array_index(records->records, CsvRecord, i);
        record->fields = fields;
        record->is_comment = is_comment(record, separator);
        fields += record->count;
    }
    return records;
}

char *csv_record_text(const CsvRecords *records, const CsvRecord *record)
{
    GString *text = g_string_new(record->fields[0]);
    for (size_t i = 1; i < record->reach; i++)
        g_string_append(g_string_append_c(text, records->separator), record->fields[i]);
    return g_string_free(text, false);
}

size_t csv_records_usual_count(const CsvRecords *records, size_t *agreeing)
{
    size_t most = 0, usual = 0;
    for (size_t i = 0; i < records->records->len; i++)
        most = MAX(most, csv_record(records, i)->count);
    g_autofree size_t *tally = g_new0(size_t, most + 1);
    for (size_t i = 0; i < records->records->len; i++)
        tally[csv_record(records, i)->count] += !csv_record(records, i)->is_comment;
    for (size_t count = 1; count <= most; count++) {
        if (tally[count] > 0 && tally[count] * count >= tally[usual] * usual)
            usual = count;
    }
    *agreeing = tally[usual];
    return usual;
}

/* Whole lines, and enough of them however long they are. */
static size_t sample_size(const GString *text)
{
    size_t size = 0;
    for (size_t lines = 0; size < text->len && (lines < SAMPLE_LINES || size < SAMPLE_BYTES);) {
        lines += !strchr("#%\r\n", text->str[size]);
        size += strcspn(text->str + size, "\r\n") + 1;
    }
    return MIN(size, text->len);
}

static bool ends_in_numbers(const CsvRecords *records)
{
    const CsvRecord *last = csv_record(records, records->records->len - 1);
    for (size_t i = 0; i < last->count; i++) {
        if (!is_number(last->fields[i]) || g_str_has_suffix(last->fields[i], ","))
            return false;
    }
    return true;
}

/* The one that cuts the most records into equal numbers of fields. A tie does not go to the comma,
 * since that may be the decimal mark. Names have spaces in them, so the space needs more: numbers
 * alone, or twice as many records. */
static char guess_separator(const GString *text)
{
    const size_t size = sample_size(text);
    char best = ',';
    size_t most = 0, open_line = 0;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        g_autoptr(CsvRecords) sample =
            split_by(*separator, g_strndup(text->str, size), 0, size, &open_line);
        size_t agreeing = 0;
        if (csv_records_usual_count(sample, &agreeing) < 2)
            continue;
        const bool wins = *separator != ' '
                              ? agreeing > most
                              : agreeing > 2 * most || (best == ',' && ends_in_numbers(sample));
        if (wins) {
            most = agreeing;
            best = *separator;
        }
    }
    return best;
}

CsvRecords *csv_records_split(GString *text, const char *path, GError **error)
{
    /* Excel's own way of naming the separator. */
    const bool is_named =
        text->len > 5 && g_ascii_strncasecmp(text->str, "sep=", 4) == 0 && !(text->str[4] & 0x80);
    const char separator = (char)(is_named ? text->str[4] : guess_separator(text));
    const size_t size = text->len;
    size_t open_line = 0;
    g_autoptr(CsvRecords) records =
        split_by(separator, g_string_free(text, false), is_named ? 5 : 0, size, &open_line);
    if (open_line)
        return fail_null(error, ERROR_DATA,
                         "%s, line %zu: a quotation mark is never closed; close or remove it", path,
                         open_line);
    return g_steal_pointer(&records);
}
