#include "datasets/csv/csv_records.h"

#include <csv.h>
#include <string.h>

enum { SAMPLE_BYTES = 1 << 18 };

typedef struct Splitting {
    CsvRecords *records;
    CsvRecord current;
    size_t line;
    bool follows_return;
} Splitting;

void csv_records_free(CsvRecords *records)
{
    g_array_unref(records->records);
    g_ptr_array_unref(records->fields);
    g_clear_pointer(&records->text, g_string_chunk_free);
    g_free(records);
}

static char *trim(char *text)
{
    static const char no_break_space[] = "\u00a0";
    for (g_strstrip(text); g_str_has_prefix(text, no_break_space);)
        text = g_strchug(text + strlen(no_break_space));
    while (g_str_has_suffix(text, no_break_space)) {
        text[strlen(text) - strlen(no_break_space)] = '\0';
        g_strchomp(text);
    }
    return text;
}

static void take_field(void *field, size_t size, void *context)
{
    Splitting *splitting = context;
    CsvRecords *records = splitting->records;
    if (size == 0 && records->separator == ' ')
        return;
    char *text = g_string_chunk_insert_len(records->text, size ? field : "", (gssize)size);
    for (const char *next = text; (next = strchr(next, '\n')); next++)
        splitting->line++;
    text = trim(text);
    g_ptr_array_add(records->fields, text);
    splitting->current.count++;
    splitting->current.filled += *text != '\0';
    splitting->follows_return = false;
}

static void end_record(int terminator, void *context)
{
    Splitting *splitting = context;
    if (splitting->current.filled > 0)
        g_array_append_val(splitting->records->records, splitting->current);
    splitting->line += !(terminator == '\n' && splitting->follows_return);
    splitting->follows_return = terminator == '\r';
    splitting->current = (CsvRecord){splitting->records->fields->len, 0, 0, splitting->line};
}

/* Sets *open_line if the text ends inside quotes. */
static CsvRecords *split_by(char separator, const char *text, size_t size, size_t line,
                            size_t *open_line)
{
    CsvRecords *records = g_new(CsvRecords, 1);
    *records = (CsvRecords){separator, g_array_new(false, false, sizeof(CsvRecord)),
                            g_ptr_array_new(), g_string_chunk_new(1 << 16)};
    Splitting splitting = {records, {.line = line}, line, false};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    csv_parse(&parser, text, size, take_field, end_record, &splitting);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    *open_line =
        csv_fini(&parser, take_field, end_record, &splitting) != 0 ? splitting.current.line : 0;
    csv_free(&parser);
    return records;
}

size_t csv_records_usual_width(const CsvRecords *records, size_t *agreeing)
{
    g_autofree size_t *tally = g_new0(size_t, records->fields->len + 1);
    size_t usual = 0;
    for (size_t i = 0; i < records->records->len; i++) {
        const size_t width = g_array_index(records->records, CsvRecord, i).count;
        if (++tally[width] > tally[usual] || (tally[width] == tally[usual] && width > usual))
            usual = width;
    }
    *agreeing = tally[usual];
    return usual;
}

/* The one that cuts the most records into equal numbers of fields. A tie does not go to the comma,
 * since that may be the decimal mark, nor to the space, which may be inside names. */
static char guess_separator(const char *text, size_t size)
{
    char best = ',';
    size_t most = 0, ignored = 0;
    for (const char *separator = "\t;|, "; *separator && !(*separator == ' ' && most > 0);
         separator++) {
        g_autoptr(CsvRecords) sample =
            split_by(*separator, text, MIN(size, SAMPLE_BYTES), 1, &ignored);
        size_t agreeing = 0;
        if (csv_records_usual_width(sample, &agreeing) > 1 && agreeing > most) {
            most = agreeing;
            best = *separator;
        }
    }
    return best;
}

CsvRecords *csv_records_split(const char *text, size_t size, const char *path, GError **error)
{
    /* Excel's own way of naming the separator. */
    const size_t named = size > 5 && g_ascii_strncasecmp(text, "sep=", 4) == 0 ? 5 : 0;
    size_t open_line = 0;
    g_autoptr(CsvRecords) records = split_by((char)(named ? text[4] : guess_separator(text, size)),
                                             text + named, size - named, 1, &open_line);
    if (open_line)
        return fail_null(error, ERROR_DATA, "%s, line %zu: a quotation mark is never closed", path,
                         open_line);
    return g_steal_pointer(&records);
}
