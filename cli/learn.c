#include "cli/embed.h"
#include "cli/explore.h"
#include "tui/learn/learn_view.h"

static bool learn(const Invocation *invocation, GError **error)
{
    const char *path = invocation->operands[0];
    Settings settings = {0};
    if (!invocation_point_settings(invocation, &settings, error))
        return false;
    if (path && (!file_reading_check(path, error) ||
                 !settings_parse(&settings, &SETTING_FILE, path, error)))
        return false;
    if (path)
        settings = settings_with(settings, &SETTING_SHAPE, SHAPE_FILE);
    /* The studies have settings of the same names, such as k, and must not take these. */
    Invocation options_only = *invocation;
    options_only.command = &(Command){.name = invocation->command->name};
    g_autofree char *packed = g_strescape(settings.values ? settings.values : "", NULL);
    return explore_from(&options_only, "Learn",
                        settings_with((Settings){0}, &SETTING_FOR_LEARN, packed), error);
}

const Command COMMAND_LEARN = {
    "learn",
    "Learn manifold learning, on toy shapes or your own points",
    "[FILE]",
    0,
    1,
    .settings = SETTING_LIST(LEARN_COMMON_SETTINGS, &SETTING_TRANSFORM, POINT_FILE_SETTINGS),
    .options = {&OPTION_COLOR, EXPLORER_OPTIONS},
    .run = learn,
};
