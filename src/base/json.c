#include "base/json.h"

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

bool json_read_figures(const json_t *array, double *values, size_t count)
{
    bool is_sound = json_is_array(array) && json_array_size(array) == count;
    for (size_t i = 0; i < count && is_sound; i++) {
        const json_t *value = json_array_get(array, i);
        values[i] = json_is_null(value) ? NAN : json_number_value(value);
        is_sound = json_is_null(value) || (json_is_number(value) && fabs(values[i]) < 1e15);
    }
    return is_sound;
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
