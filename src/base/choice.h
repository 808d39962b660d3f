/* Things that users pick by name. */
#pragma once

#include <stddef.h>

typedef struct Choice {
    const char *name;  /* in options and output */
    const char *label; /* on the screen */
    const char *help;
} Choice;

/* The index of the choice with this name, or else with this label, or SIZE_MAX. Letter case, spaces
 * and hyphens make no difference. */
size_t choice_named(const Choice *(*choice)(size_t index), const char *name);

size_t choice_count(const Choice *(*choice)(size_t index));

/* For a function that gives the choices in an array by index, and NULL past the last. */
#define CHOICE_AT(choices, index)                                                                  \
    ((index) < sizeof(choices) / sizeof *(choices) ? &(choices)[index] : NULL)
