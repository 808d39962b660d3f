#include "report/json.h"

#include <math.h>

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_figures(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_figure(values[i]));
    return array;
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_settings(const Settings *settings, unsigned purposes)
{
    json_t *object = json_object();
    EACH_SETTING (setting, purposes) {
        g_autofree char *text = setting_format(setting, settings);
        const int number = *(const int *)setting_value(setting, settings);
        const bool is_numeric = setting->kind == &KIND_NUMBER || setting->kind == &KIND_DOUBLING;
        json_object_set_new(object, setting->name,
                            setting->kind == &KIND_SWITCH          ? json_boolean(number)
                            : is_numeric && g_ascii_isdigit(*text) ? json_integer(number)
                                                                   : json_text(text));
    }
    return object;
}

char *json_to_text(const json_t *json, int digits)
{
    g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(digits));
    return g_strconcat(text, "\n", NULL);
}
