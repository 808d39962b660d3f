/* Things that users pick by name. */
#pragma once

#include <stddef.h>

typedef struct Choice {
    const char *name;  /* in options and output */
    const char *label; /* on the screen */
    const char *help;
} Choice;

/* The index of the choice with this name, in any letter case, or SIZE_MAX. */
size_t choice_named(const Choice *(*choice)(size_t index), const char *name);
