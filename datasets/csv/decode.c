#include "datasets/csv/decode.h"

#include <string.h>
#include <uchardet.h>

/* uchardet trusts UTF-8 only after six characters outside ASCII, and a table may have just one. */
enum { SAMPLE_REPEATS = 8, SAMPLE_BYTES = 2048, CELL_MAX_BYTES = 1 << 14 };

static bool ends_cell(char byte)
{
    return byte == ',' || byte == ';' || byte == '\t' || byte == '\n' || byte == '\r';
}

/* The first cells that are not plain ASCII. Only they say anything of the encoding, and uchardet
 * would take seconds over all the digits of a large file. */
static GString *sample_of(const GString *bytes)
{
    GString *sample = g_string_new(NULL);
    for (size_t at = 0; at < bytes->len && sample->len < SAMPLE_BYTES; at++) {
        if (!(bytes->str[at] & 0x80))
            continue;
        size_t start = at;
        while (start > 0 && at - start < SAMPLE_BYTES && !ends_cell(bytes->str[start - 1]))
            start--;
        while (at < bytes->len && at - start < CELL_MAX_BYTES && !ends_cell(bytes->str[at]))
            at++;
        g_string_append_len(sample, bytes->str + start, (gssize)(at - start));
        g_string_append_c(sample, '\n');
    }
    return g_string_append_c(sample, '\n');
}

static char *encoding_of(const GString *bytes)
{
    g_autoptr(GString) sample = sample_of(bytes);
    uchardet_t detector = uchardet_new();
    int status = 0;
    for (int i = 0; i < SAMPLE_REPEATS && status == 0; i++)
        status = uchardet_handle_data(detector, sample->str, sample->len);
    uchardet_data_end(detector);
    char *name = g_strdup(status == 0 ? uchardet_get_charset(detector) : "");
    uchardet_delete(detector);
    return name;
}

static GString *converted(const GString *bytes, const char *encoding)
{
    size_t size = 0;
    g_autofree char *text =
        g_convert(bytes->str, (gssize)bytes->len, "UTF-8", encoding, NULL, &size, NULL);
    return text ? g_string_new_len(text, (gssize)size) : NULL;
}

GString *decode_text(GString *bytes, const char *path, GError **error)
{
    g_autoptr(GString) source = bytes;
    g_autofree char *encoding = encoding_of(source);
    const bool is_ascii = strcmp(encoding, "ASCII") == 0;
    g_autoptr(GString) text = is_ascii ? g_steal_pointer(&source) : converted(source, encoding);
    if (!text || memchr(text->str, '\0', text->len))
        return fail_null(error, ERROR_DATA,
                         "%s is not plain text: it has a NUL byte or an unknown encoding; save it "
                         "as CSV UTF-8",
                         path);
    if (g_str_has_prefix(text->str, "\ufeff"))
        g_string_erase(text, 0, (gssize)strlen("\ufeff"));
    return g_steal_pointer(&text);
}
