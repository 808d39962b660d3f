/* Paths as they are typed in a prompt. */
#pragma once

#include <glib.h>

/* With a leading ~ as the home folder. Free with g_free. */
char *path_expand(const char *typed);

/* Sorts the names, and makes the text from `start` on as much as all of them agree in. */
void text_complete(GString *typed, size_t start, GPtrArray *names);

/* Lengthens the text as far as all files that begin with it agree, and returns their names in
 * order. A folder's ends in a slash. Hidden files count only after a dot. */
GPtrArray *path_complete(GString *typed);
