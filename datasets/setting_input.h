/* Settings as a user types them. */
#pragma once

#include "study/setting.h"

/* setting_parse for what a user types: the layout may also be a file, which sets the directions,
 * and directions make it the given layout. */
bool setting_take(const Setting *setting, const char *text, Settings *settings, GError **error);
