/* Lists of indexes and of names, in GLib's containers. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An empty array of uint32_t. */
static inline GArray *indexes_new(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

static inline bool names_include(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

/* Appends `item`, after the separator unless the text is empty. */
static inline void text_join(GString *text, const char *separator, const char *item)
{
    if (text->len > 0)
        g_string_append(text, separator);
    g_string_append(text, item);
}
