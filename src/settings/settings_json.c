#include "settings/settings_json.h"

static json_t *value_as_json(Settings settings, const Setting *setting)
{
    const char *text = settings_text(settings, setting);
    if (setting->kind == &KIND_SWITCH)
        return json_boolean(settings_switch(settings, setting));
    if ((setting->kind == &KIND_NUMBER || setting->kind == &KIND_DOUBLING) &&
        g_ascii_isdigit(*text))
        return json_integer(settings_number(settings, setting));
    if (setting->kind == &KIND_REAL && g_ascii_isdigit(*text))
        return json_real(settings_real(settings, setting));
    if (setting->kind != &KIND_FLAGS || !g_str_equal(text, "all"))
        return json_text(text);
    /* All may come to mean more. */
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; setting->choice(i); i++)
        g_string_append_printf(names, "%s%s", i ? "," : "", setting->choice(i)->name);
    return json_text(names->str);
}

json_t *settings_as_json(Settings settings, SettingList list)
{
    json_t *object = json_object();
    g_autoptr(GPtrArray) offered = settings_offered(list);
    EACH_SETTING (setting, offered)
        json_object_set_new(object, setting->name, value_as_json(settings, setting));
    return object;
}

static char *value_as_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "on" : "off");
    return json_is_number(value) ? g_strdup_printf("%.12g", json_number_value(value))
                                 : g_strdup("?");
}

bool settings_from_json(const json_t *json, SettingList list, Settings *settings, GError **error)
{
    g_autoptr(GPtrArray) offered = settings_offered(list);
    EACH_SETTING (setting, offered) {
        const json_t *value = json_object_get(json, setting->name);
        g_autofree char *text = value ? value_as_text(value) : NULL;
        if (text && !g_str_equal(text, setting->initial) &&
            !settings_parse(settings, setting, text, error))
            return false;
    }
    return true;
}
