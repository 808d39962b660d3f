#include "datasets/csv/csv_records.h"

#include "datasets/csv/csv_split.h"
#include "datasets/csv/number.h"

#include <math.h>

enum { SAMPLE_BYTES = 1 << 14, SAMPLE_LINES = 8, BLOCK_BYTES = 64 };

void csv_records_free(CsvRecords *records)
{
    g_array_unref(records->records);
    g_free(records->text);
    g_free(records);
}

const char *csv_field(const CsvRecord *record, size_t index)
{
    if (index >= record->count)
        return "";
    const char *next = record->fields;
    for (; index >= BLOCK_BYTES; next += BLOCK_BYTES) {
        unsigned char ends = 0;
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            ends += !next[i];
        index -= ends;
    }
    while (index > 0)
        index -= !*next++;
    return next;
}

static bool is_number(const char *text)
{
    return !isnan(number_alone(text, '.').value) || !isnan(number_alone(text, ',').value);
}

/* A label such as #ff0000 or #12 starts a row, not a comment, if numbers follow it. */
static bool is_comment(const CsvRecord *record, char separator)
{
    const char *first = record->fields;
    if (*first != '#' && *first != '%')
        return false;
    if (first[1] == ' ' || (first[1] == '\0' && separator == ' '))
        return true;
    EACH_FIELD (field, record) {
        if (is_number(field))
            return false;
    }
    return true;
}

static CsvRecords *with_comments_marked(CsvRecords *records)
{
    for (size_t i = 0; i < records->records->len; i++) {
        CsvRecord *record = &g_array_index(records->records, CsvRecord, i);
        record->is_comment = is_comment(record, records->separator);
    }
    return records;
}

char *csv_record_text(const CsvRecords *records, const CsvRecord *record)
{
    char *text = g_memdup2(record->fields, record->size);
    for (size_t i = 0, ends = 1; ends < record->reach; i++) {
        if (!text[i]) {
            text[i] = records->separator;
            ends++;
        }
    }
    return text;
}

size_t csv_records_usual_count(const CsvRecords *records, size_t *agreeing)
{
    const size_t most = records->widest;
    size_t usual = 0;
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
    EACH_FIELD (field, last) {
        if (!is_number(field) || g_str_has_suffix(field, ","))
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
        g_autoptr(CsvRecords) sample = with_comments_marked(
            csv_split(*separator, g_strndup(text->str, size), 0, size, &(Work){0}, &open_line));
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

CsvRecords *csv_records_split(GString *text, const char *path, const Work *work, GError **error)
{
    /* Excel's own way of naming the separator. */
    const bool is_named = text->len > 5 && g_ascii_strncasecmp(text->str, "sep=", 4) == 0 &&
                          (text->str[4] == '\t' || g_ascii_isprint(text->str[4])) &&
                          text->str[4] != '"';
    const char separator = (char)(is_named ? text->str[4] : guess_separator(text));
    const size_t size = text->len;
    size_t open_line = 0;
    g_autoptr(CsvRecords) records = with_comments_marked(
        csv_split(separator, g_string_free(text, false), is_named ? 5 : 0, size, work, &open_line));
    if (!work_continues(work, error))
        return NULL;
    if (open_line)
        return fail_null(error, ERROR_DATA,
                         "%s, line %zu: a quotation mark is never closed; close or remove it", path,
                         open_line);
    return g_steal_pointer(&records);
}
