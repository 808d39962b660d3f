/* The words of the field, in plain language. The explorer's help, docs/glossary.md and the manual
 * all have these. */
#pragma once

#include <glib.h>

typedef struct Term {
    const char *name;
    const char *pattern; /* of the words that call for it, in any letter case, less a final s */
    const char *definition;
} Term;

/* NULL past the last. The first is the head-related transfer function. */
const Term *glossary_term_at(size_t index);

/* A new array of the Term that a text uses, in the order in which it first does. */
GPtrArray *glossary_terms_in(const char *text);
