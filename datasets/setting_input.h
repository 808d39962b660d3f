/* Settings as users type them, which may name files. */
#pragma once

#include "settings/settings.h"

/* settings_parse, but the layout may also be a file, which sets the directions, and directions make
 * it the given layout. A protocol brings its scores. */
bool setting_take(Settings *settings, const Setting *setting, const char *text, GError **error);

/* The same. *remark names what was not used of a file, or is NULL; free it with g_free. */
bool setting_take_with_remark(Settings *settings, const Setting *setting, const char *text,
                              char **remark, GError **error);
