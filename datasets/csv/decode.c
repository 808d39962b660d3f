#include "datasets/csv/decode.h"

#include <string.h>
#include <uchardet.h>

static GString *converted(const GString *bytes, char **encoding)
{
    uchardet_t detector = uchardet_new();
    const int status = uchardet_handle_data(detector, bytes->str, bytes->len);
    uchardet_data_end(detector);
    *encoding = g_strdup(uchardet_get_charset(detector));
    uchardet_delete(detector);
    size_t size = 0;
    g_autofree char *text =
        g_convert(bytes->str, (gssize)bytes->len, "UTF-8", *encoding, NULL, &size, NULL);
    return status == 0 && text && strlen(text) == size ? g_string_new(text) : NULL;
}

GString *decode_text(GString *bytes, const char *path, char **encoding, GError **error)
{
    g_autoptr(GString) source = bytes;
    /* uchardet takes UTF-8 with few accents, or with an emoji, for a code page. */
    const bool is_utf8 = g_utf8_validate_len(source->str, source->len, NULL);
    GString *text = is_utf8 ? g_steal_pointer(&source) : converted(source, encoding);
    if (!text)
        return fail_null(error, ERROR_DATA,
                         "%s is not plain text: it has a NUL byte or an unknown encoding; save it "
                         "as CSV UTF-8",
                         path);
    if (g_str_has_prefix(text->str, "\ufeff"))
        g_string_erase(text, 0, (gssize)strlen("\ufeff"));
    return text;
}
