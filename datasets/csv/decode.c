#include "datasets/csv/decode.h"

#include <string.h>
#include <uchardet.h>

/* uchardet trusts UTF-8 only after six characters outside ASCII, and a table may have just one. */
enum { SAMPLE_REPEATS = 8, SAMPLE_BYTES = 2048, CELL_MAX_BYTES = 1 << 14 };

static bool ends_cell(char byte)
{
    return byte == ',' || byte == ';' || byte == '\t' || byte == '\n' || byte == '\r';
}

/* The first byte outside ASCII from `at`, or the end. */
static size_t skip_ascii(const GString *bytes, size_t at)
{
    for (uint64_t word = 0; at + sizeof word <= bytes->len; at += sizeof word) {
        memcpy(&word, bytes->str + at, sizeof word);
        if (word & UINT64_C(0x8080808080808080))
            break;
    }
    while (at < bytes->len && !(bytes->str[at] & 0x80))
        at++;
    return at;
}

/* uchardet 0.0.7 denies that plane 1, with the emoji, is UTF-8. It is shown plane 2 instead. */
static void avoid_plane_one(GString *sample)
{
    guchar *bytes = (guchar *)sample->str;
    for (size_t i = 1; i < sample->len; i++) {
        if (bytes[i - 1] == 0xf0 && bytes[i] >> 4 == 0x9)
            bytes[i] = 0xa0;
    }
}

/* The first cells that are not plain ASCII. Only they say anything of the encoding, and uchardet
 * would take seconds over all the digits of a large file. */
static GString *sample_of(const GString *bytes)
{
    GString *sample = g_string_new(NULL);
    for (size_t at = skip_ascii(bytes, 0); at < bytes->len && sample->len < SAMPLE_BYTES;
         at = skip_ascii(bytes, at)) {
        size_t start = at;
        while (start > 0 && at - start < SAMPLE_BYTES && !ends_cell(bytes->str[start - 1]))
            start--;
        while (at < bytes->len && at - start < CELL_MAX_BYTES && !ends_cell(bytes->str[at]))
            at++;
        g_string_append_len(sample, bytes->str + start, (gssize)(at - start));
        g_string_append_c(sample, '\n');
    }
    avoid_plane_one(sample);
    return g_string_append_c(sample, '\n');
}

char *decode_encoding(const GString *bytes)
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

GString *decode_text(GString *bytes, const char *encoding, const char *path, GError **error)
{
    g_autoptr(GString) source = bytes;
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
