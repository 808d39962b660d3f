/* Numbers by name, as scores and methods report them. */
#pragma once

#include "base/intern.h"

#include <glib.h>

/* The names are literals or interned, so they live for ever. */
typedef struct Reading {
    const char *key;    /* such as sd_db */
    const char *column; /* such as a band; empty if the key has one value */
    double value;
} Reading;

static inline GArray *readings_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Reading));
}

static inline void readings_add(GArray *readings, const char *key, const char *column, double value)
{
    const Reading reading = {key, column, value};
    g_array_append_val(readings, reading);
}

/* The column of the value at `index` of an array. It is #1 for the first. */
static inline const char *reading_place(size_t index)
{
    char text[24];
    g_snprintf(text, sizeof text, "#%zu", index + 1);
    return intern(text);
}

static inline void readings_add_array(GArray *readings, const char *key, const double *values,
                                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        readings_add(readings, key, reading_place(i), values[i]);
}
