#include "base/choice.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const char *skip_gaps(const char *text)
{
    return text + strspn(text, " -_");
}

/* As "t-SNE", "t sne" and "tsne" are. */
static bool is_spelled_alike(const char *one, const char *other)
{
    for (;; one++, other++) {
        one = skip_gaps(one);
        other = skip_gaps(other);
        if (g_ascii_tolower(*one) != g_ascii_tolower(*other))
            return false;
        if (!*one)
            return true;
    }
}

size_t choice_named(const Choice *(*choice)(size_t index), const char *name)
{
    for (size_t i = 0; choice(i); i++) {
        if (g_ascii_strcasecmp(choice(i)->name, name) == 0)
            return i;
    }
    /* A name such as -1 or 1-2 is no other spelling of a number. */
    for (size_t i = 0; choice(i) && g_ascii_isalpha(*name); i++) {
        const char *label = choice(i)->label;
        if (is_spelled_alike(choice(i)->name, name) || (label && is_spelled_alike(label, name)))
            return i;
    }
    return SIZE_MAX;
}

size_t choice_count(const Choice *(*choice)(size_t index))
{
    size_t count = 0;
    while (choice(count))
        count++;
    return count;
}
