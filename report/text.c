#include "report/text.h"

#include <string.h>

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        const gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(printable, g_unichar_isprint(character) ? character : '?');
    }
    return g_string_free(printable, FALSE);
}

size_t character_width(gunichar character)
{
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text)
{
    /* Long tables are measured for every frame, and nearly all of their text is ASCII. */
    size_t width = 0;
    while (text[width] && (unsigned char)text[width] < 0x80)
        width++;
    if (!text[width])
        return width;
    g_autofree char *printable = text_printable(text + width);
    for (const char *next = printable; *next; next = g_utf8_next_char(next))
        width += character_width(g_utf8_get_char(next));
    return width;
}

double text_columns(G_GNUC_UNUSED void *context, const char *text)
{
    return (double)text_width(text);
}

/* Where the first line of `text` ends. It has at least one character. */
static const char *line_end(const char *text, size_t width)
{
    size_t used = 0;
    const char *space = NULL;
    for (const char *next = text; *next; next = g_utf8_next_char(next)) {
        used += character_width(g_utf8_get_char(next));
        space = *next == ' ' ? next : space;
        if (used > width)
            return space > text ? space : MAX(next, g_utf8_next_char(text));
    }
    return text + strlen(text);
}

GPtrArray *text_wrap(const char *text, size_t width)
{
    g_autofree char *printable = text_printable(text);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = printable; *start;) {
        const char *end = line_end(start, width);
        g_ptr_array_add(lines, g_strndup(start, (size_t)(end - start)));
        start = end + strspn(end, " ");
    }
    return lines;
}

char *text_for_shell(const char *text)
{
    const char *plain = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.,/:=@";
    return *text && text[strspn(text, plain)] == '\0' ? g_strdup(text) : g_shell_quote(text);
}

void text_append_listed(GString *text, const GPtrArray *names)
{
    for (size_t i = 0; i < names->len; i++) {
        if (i > 0)
            g_string_append(text, i + 1 < names->len ? ", " : " and ");
        g_string_append(text, names->pdata[i]);
    }
}
