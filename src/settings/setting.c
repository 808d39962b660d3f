#include "settings/setting.h"

#include <string.h>

const Setting SETTING_SEED = {.name = "seed",
                              .kind = &KIND_NUMBER,
                              .initial = "1",
                              .label = "Seed",
                              .help = "Seed of every random choice",
                              .max = G_MAXINT};

static void add_offered(GPtrArray *offered, SettingList list)
{
    for (SettingList each = list; each && *each; each++) {
        if ((*each)->help && !g_ptr_array_find(offered, *each, NULL))
            g_ptr_array_add(offered, (void *)*each);
    }
    for (SettingList each = list; each && *each; each++) {
        for (size_t i = 0; (*each)->settings_of && (*each)->choice(i); i++)
            add_offered(offered, (*each)->settings_of(i));
    }
}

GPtrArray *settings_offered(SettingList list)
{
    GPtrArray *offered = g_ptr_array_new();
    add_offered(offered, list);
    return offered;
}

const Setting *setting_named(SettingList list, const char *name)
{
    g_autoptr(GPtrArray) offered = settings_offered(list);
    EACH_SETTING (setting, offered) {
        if (strcmp(setting->name, name) == 0)
            return setting;
    }
    return NULL;
}

char *setting_help(const Setting *setting)
{
    if (!setting->help_names_choices)
        return g_strdup(setting->help);
    g_autofree char *names = setting->kind->describe(setting);
    return g_strdup_printf("%s: %s", setting->help, names);
}

bool set_includes(const char *value, const char *name)
{
    g_auto(GStrv) names = g_strsplit(value, ",", 0);
    return g_strv_contains((const char *const *)names, name);
}
