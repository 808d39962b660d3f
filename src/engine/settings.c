#include "engine/settings.h"

void settings_copy_groups(Settings *to, const Settings *from, unsigned groups)
{
#define SETTING(type, field, group, ...)                                                           \
    if (groups & (group))                                                                          \
        to->field = from->field;
#include "engine/settings.def"
#undef SETTING
}
