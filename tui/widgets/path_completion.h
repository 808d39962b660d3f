/* Paths as they are typed in a prompt. */
#pragma once

#include <glib.h>

/* With a leading ~ as the home folder. Free with g_free. */
char *path_expand(const char *typed);

/* Lengthens the text as far as all files that begin with it agree, and returns their names in
 * order. A folder's ends in a slash. Hidden files count only after a dot. */
GPtrArray *path_complete(GString *typed);
