#include "hrtf/other_columns.h"

#include "base/intern.h"

#include <math.h>
#include <string.h>

/* Each value is a newline, the key, a space, the ear's number, a space and the value. */
#define LINE_START "\n%s %d "

const char *column_key(const char *name)
{
    g_autofree char *lower = g_utf8_strdown(name, -1);
    g_autoptr(GString) key = g_string_new(NULL);
    for (const char *letter = lower; *letter; letter = g_utf8_next_char(letter)) {
        if (g_unichar_isalnum(g_utf8_get_char(letter)))
            g_string_append_unichar(key, g_utf8_get_char(letter));
    }
    return intern(key->str);
}

void other_columns_add(GString *columns, const char *name, Ear ear, double value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (*column_key(name) && isfinite(value))
        g_string_append_printf(columns, LINE_START "%s", column_key(name), (int)ear,
                               g_ascii_dtostr(number, sizeof number, value));
}

double other_column_at(const Anthropometry *anthropometry, const char *name, Ear ear)
{
    g_autofree char *start = g_strdup_printf(LINE_START, column_key(name), (int)ear);
    const char *line = anthropometry->others ? strstr(anthropometry->others, start) : NULL;
    return line ? g_ascii_strtod(line + strlen(start), NULL) : NAN;
}

void other_columns_list(const Anthropometry *anthropometry, GPtrArray *keys)
{
    for (const char *line = anthropometry->others; line && *line; line = strchr(line + 1, '\n')) {
        g_autofree char *key = g_strndup(line + 1, strcspn(line + 1, " "));
        if (!g_ptr_array_find(keys, intern(key), NULL))
            g_ptr_array_add(keys, (void *)intern(key));
    }
}
