#include "experiment/sweep.h"

#include <stdlib.h>

static bool add_range(GPtrArray *values, const Setting *setting, const GMatchInfo *match,
                      GError **error)
{
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const bool has_step = g_strv_length(parts) > 4, is_factor = has_step && *parts[3] == 'x';
    const long long first = strtoll(parts[1], NULL, 10), last = strtoll(parts[2], NULL, 10),
                    step = has_step ? strtoll(parts[4], NULL, 10) : 1;
    if (last < first || step < 1 + is_factor || (is_factor && first == 0))
        return fail(error, ERROR_USAGE, NAMING("%s") ": the range %s never reaches its end",
                    setting->name, parts[0]);
    for (long long value = first; value <= last && values->len <= SWEEP_MAX_CELLS;
         value = is_factor ? value * step : value + step)
        g_ptr_array_add(values, g_strdup_printf("%lld", value));
    return true;
}

static GPtrArray *list_values(const Setting *setting, const char *text, GError **error)
{
    g_auto(GStrv) words =
        g_strsplit_set(*text ? text : " ", setting->kind->is_list ? "/" : ",/", 0);
    g_autoptr(GRegex) range =
        g_regex_new("^(\\d{1,9})\\.\\.(\\d{1,9})(?:([+x])(\\d{1,9}))?$", 0, 0, NULL);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (char **word = words; *word; word++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_str_is_ascii(*word) || !g_regex_match(range, g_strstrip(*word), 0, &match))
            g_ptr_array_add(values, g_strdup(*word));
        else if (!add_range(values, setting, match, error))
            return NULL;
    }
    return g_steal_pointer(&values);
}

bool sweep_expand(GArray *cells, const Setting *setting, const char *text, ValueTaker *take,
                  GError **error)
{
    g_autoptr(GPtrArray) values = list_values(setting, text, error);
    if (!values)
        return false;
    const size_t count = cells->len;
    if (count * values->len > SWEEP_MAX_CELLS)
        return fail(error, ERROR_USAGE,
                    NAMING("%s") " makes the sweep larger than the limit of %d cells",
                    setting->name, SWEEP_MAX_CELLS);
    for (size_t i = 0; i < count * values->len; i++) {
        Settings cell = g_array_index(cells, Settings, i / values->len);
        if (!take(&cell, setting, values->pdata[i % values->len], error))
            return false;
        g_array_append_val(cells, cell);
    }
    g_array_remove_range(cells, 0, (unsigned)count);
    return true;
}

GPtrArray *sweep_order(const Study *study)
{
    GPtrArray *order = g_ptr_array_new();
    for (SettingList each = study->costly; *each; each++)
        g_ptr_array_add(order, (void *)*each);
    g_autoptr(GPtrArray) offered = settings_offered(study->settings);
    EACH_SETTING (setting, offered) {
        if (!g_ptr_array_find(order, setting, NULL))
            g_ptr_array_add(order, (void *)setting);
    }
    return order;
}

bool sweep_varies(const GArray *cells, const Setting *setting)
{
    for (size_t i = 1; i < cells->len; i++) {
        if (!g_str_equal(settings_text(g_array_index(cells, Settings, i), setting),
                         settings_text(g_array_index(cells, Settings, 0), setting)))
            return true;
    }
    return false;
}
