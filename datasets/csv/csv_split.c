/* The text is cut into parts at the ends of records, and a thread splits each part in place: no
 * field is longer than the text that it came from. */
#include "datasets/csv/csv_split.h"

enum { PART_BYTES = 1 << 20 };

typedef struct Part {
    char separator;
    char *next, *end;
    GArray *records;
    uint32_t lines, open_line; /* counted from the start of the part */
} Part;

static bool is_space_at(const char *text)
{
    if (!(*text & 0x80))
        return g_ascii_isspace(*text);
    const gunichar letter = g_utf8_get_char(text);
    return g_unichar_isspace(letter) || g_unichar_type(letter) == G_UNICODE_FORMAT;
}

/* Returns the new end. */
static char *trim(char *text, char *end)
{
    char *first = text;
    while (first < end && is_space_at(first))
        first = g_utf8_next_char(first);
    while (first < end && !g_ascii_isgraph(end[-1]) && is_space_at(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    if (first > text)
        memmove(text, first, (size_t)(end - first));
    return text + (end - first);
}

static bool is_padding(char letter, char separator)
{
    return (letter == ' ' || letter == '\t') && letter != separator;
}

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r' || letter == '\0';
}

static char *next_line(char *line_end)
{
    return line_end + 1 + (line_end[0] == '\r' && line_end[1] == '\n');
}

/* NULL if the quotation that `quote` opens is never closed. */
static char *closing_quote(char *quote)
{
    while ((quote = strchr(quote + 1, '"')) && quote[1] == '"')
        quote++;
    return quote;
}

static char *copy_quoted(Part *part, char *out)
{
    const char *close = closing_quote(part->next);
    if (!close) {
        part->open_line = part->lines + 1;
        part->next = part->end;
        return out;
    }
    for (part->next++; part->next < close; part->next += 1 + (*part->next == '"')) {
        part->lines += *part->next == '\n';
        *out++ = *part->next;
    }
    part->next++;
    return out;
}

/* Between spaces, "azimuth (deg)" is one heading. */
static bool continues_heading(const char *field, const char *end)
{
    return end - field > 2 && (*field == '(' || *field == '[') && !g_ascii_isdigit(field[1]);
}

static void split_any_record(Part *part, CsvRecord *record)
{
    const char separator = part->separator;
    char *out = part->next;
    for (bool is_last = false; !is_last;) {
        char *field = out;
        while (is_padding(*part->next, separator))
            part->next++;
        const bool is_quoted = *part->next == '"';
        if (is_quoted)
            out = copy_quoted(part, out);
        while (*part->next != separator && !is_line_end(*part->next))
            *out++ = *part->next++;
        is_last = *part->next != separator;
        part->next = next_line(part->next);
        out = trim(field, out);
        if (separator == ' ' && out == field && !is_quoted)
            continue;
        if (separator == ' ' && record->count > 0 && continues_heading(field, out))
            field[-1] = ' ';
        else
            record->count++;
        if (out > field)
            record->reach = record->count;
        *out++ = '\0';
    }
    record->size = (uint32_t)(out - record->fields);
}

/* A line with nothing to unquote or trim, as programs write them, is split a vector at a time. */
static bool split_plain_record(Part *part, CsvRecord *record)
{
    char *line = part->next;
    const char separator = part->separator;
    const size_t length = strcspn(line, "\r\n");
    unsigned char is_other = separator == ' ';
    for (size_t i = 0; i < length; i++)
        is_other |= (((signed char)line[i] <= ' ') & (line[i] != separator)) | (line[i] == '"');
    if (is_other)
        return false;
    uint32_t separators = 0;
    for (size_t i = 0; i < length; i++) {
        separators += line[i] == separator;
        line[i] = (char)(line[i] == separator ? '\0' : line[i]);
    }
    part->next = next_line(line + length);
    line[length] = '\0';
    record->size = (uint32_t)length + 1;
    record->reach = record->count = separators + 1;
    for (size_t end = length; record->reach > 0 && (end == 0 || !line[end - 1]); end--)
        record->reach--;
    return true;
}

static void split_part(void *context, size_t index)
{
    Part *part = (Part *)context + index;
    while (part->next < part->end) {
        CsvRecord record = {.fields = part->next, .line = part->lines + 1};
        if (!split_plain_record(part, &record))
            split_any_record(part, &record);
        part->lines++;
        if (record.reach > 0)
            g_array_append_val(part->records, record);
    }
}

static bool opens_field(const char *start, const char *quote, char separator)
{
    while (quote > start && is_padding(quote[-1], separator))
        quote--;
    return quote == start || quote[-1] == separator || is_line_end(quote[-1]);
}

/* The start of the first record that is PART_BYTES or more after `start`, or else `end`. */
static char *part_end(char *start, char *end, char separator)
{
    if (end - start <= PART_BYTES)
        return end;
    char *cut = start + PART_BYTES + strcspn(start + PART_BYTES, "\r\n");
    for (char *quote = start; (quote = memchr(quote, '"', (size_t)(cut - quote))); quote++) {
        if (opens_field(start, quote, separator) && !(quote = closing_quote(quote)))
            return end;
        if (quote > cut)
            cut = quote + strcspn(quote, "\r\n");
    }
    return cut < end ? next_line(cut) : end;
}

CsvRecords *csv_split(char separator, char *text, size_t start, size_t size, const Work *work,
                      size_t *open_line)
{
    CsvRecords *records = g_new(CsvRecords, 1);
    *records = (CsvRecords){.separator = separator,
                            .has_quotes = memchr(text, '"', size) != NULL,
                            .records = g_array_new(false, false, sizeof(CsvRecord)),
                            .text = text};
    g_autofree Part *parts = g_new(Part, size / PART_BYTES + 1);
    size_t count = 0;
    for (char *next = text + start; next < text + size; next = parts[count++].end)
        parts[count] = (Part){.separator = separator,
                              .next = next,
                              .end = part_end(next, text + size, separator),
                              .records = g_array_new(false, false, sizeof(CsvRecord))};
    work_for(work, count, split_part, parts, NULL);
    *open_line = 0;
    uint32_t lines = 0;
    for (const Part *part = parts; part < parts + count; lines += part++->lines) {
        for (size_t i = 0; i < part->records->len; i++) {
            CsvRecord *record = &g_array_index(part->records, CsvRecord, i);
            record->line += lines;
            records->field_count += record->count;
            records->widest = MAX(records->widest, record->count);
        }
        g_array_append_vals(records->records, part->records->data, part->records->len);
        g_array_unref(part->records);
        if (part->open_line)
            *open_line = lines + part->open_line;
    }
    return records;
}
