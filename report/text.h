/* Text from users and files, made fit for where it goes. Every result is new UTF-8. */
#pragma once

#include <glib.h>

/* For a terminal: control characters and broken bytes become question marks. */
char *text_printable(const char *text);

/* In terminal columns. */
size_t text_width(const char *text);
size_t character_width(gunichar character);

/* Lines of at most `width` columns, broken at spaces where it can be. */
GPtrArray *text_wrap(const char *text, size_t width);

/* How wide a back end draws a text, in its own unit. */
typedef double TextMeasure(void *context, const char *text);
TextMeasure text_columns;

/* One word for a POSIX shell, quoted only if it must be. */
char *text_for_shell(const char *text);

/* Appends an array of names as "a, b and c". */
void text_append_listed(GString *text, const GPtrArray *names);

/* The ending of an English noun for so many. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
