#include "base/choice.h"

#include <glib.h>
#include <stdint.h>

size_t choice_named(const Choice *(*choice)(size_t index), const char *name)
{
    for (size_t i = 0; choice(i); i++) {
        if (g_ascii_strcasecmp(choice(i)->name, name) == 0)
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
