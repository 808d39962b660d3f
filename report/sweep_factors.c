#include "report/sweep_factors.h"

#include "base/intern.h"
#include "experiment/layout.h"
#include "experiment/sweep.h"

#include <math.h>

enum { LONGEST_LABEL = 24 };

bool factor_is_of_rows(const SweepFactor *factor)
{
    return factor->setting == &SETTING_METHOD || factor->setting == &SETTING_MEASUREMENTS;
}

const char *factor_name(const SweepFactor *factor)
{
    if (factor->setting == &SETTING_METHOD)
        return factor->sweep->study->method_noun;
    return factor->setting == &SETTING_MEASUREMENTS ? "n" : factor->setting->name;
}

const char *factor_value(const SweepFactor *factor, const Entry *entry)
{
    if (factor->setting == &SETTING_METHOD)
        return intern(entry->row.method);
    if (factor->setting == &SETTING_MEASUREMENTS) {
        g_autofree char *count = g_strdup_printf("%zu", entry->row.count);
        return intern(count);
    }
    const Method *method = result_method(entry->result, entry->row.method);
    if (method && !setting_concerns(factor->sweep->study, factor->setting, method))
        return "";
    return intern(settings_text(entry->settings, factor->setting));
}

static double number_in(const Setting *setting, const char *value)
{
    const bool is_list = setting->kind->is_list && setting != &SETTING_MEASUREMENTS;
    char *end = NULL;
    const double number = g_ascii_strtod(value, &end);
    return !is_list && g_ascii_isdigit(*value) && !*end ? number : NAN;
}

double factor_number(const SweepFactor *factor, size_t index)
{
    return number_in(factor->setting, factor->values->pdata[index]);
}

/* Words keep their order, after the numbers. */
static int compare_values(const void *a, const void *b, void *setting)
{
    const double first = fmin(number_in(setting, *(const char *const *)a), INFINITY),
                 second = fmin(number_in(setting, *(const char *const *)b), INFINITY);
    return (first > second) - (first < second);
}

static bool concerns_cell(const Sweep *sweep, const Setting *setting, size_t cell)
{
    g_autoptr(GPtrArray) methods =
        study_methods(sweep->study, g_array_index(sweep->cells, Settings, cell));
    for (size_t i = 0; i < methods->len; i++) {
        if (setting_concerns(sweep->study, setting, methods->pdata[i]))
            return true;
    }
    return false;
}

SweepFactor factor_new(const Sweep *sweep, const Setting *setting, const GArray *entries)
{
    const SweepFactor factor = {sweep, setting, g_ptr_array_new()};
    const bool is_of_rows = factor_is_of_rows(&factor);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < (is_of_rows ? entries : sweep->cells)->len; i++) {
        if (!is_of_rows && !concerns_cell(sweep, setting, i))
            continue;
        const char *value =
            is_of_rows ? factor_value(&factor, &g_array_index(entries, Entry, i))
                       : intern(settings_text(g_array_index(sweep->cells, Settings, i), setting));
        if (g_hash_table_add(seen, (void *)value))
            g_ptr_array_add(factor.values, (void *)value);
    }
    g_ptr_array_sort_with_data(factor.values, compare_values, (void *)setting);
    return factor;
}

void factor_clear(SweepFactor *factor)
{
    g_ptr_array_unref(factor->values);
}

GArray *factors_new(void)
{
    GArray *factors = g_array_new(false, false, sizeof(SweepFactor));
    g_array_set_clear_func(factors, (GDestroyNotify)factor_clear);
    return factors;
}

static const char *last_step(const char *path)
{
    return *path == '/' && path[1] ? strrchr(path, '/') + 1 : path;
}

static bool lists_all(const Setting *setting, const char *value)
{
    if (!setting->kind->is_list || !setting->choice || strlen(value) <= LONGEST_LABEL)
        return false;
    g_autofree char *all = setting->kind->parse(setting, "all");
    return g_strcmp0(all, value) == 0;
}

char *factor_label(const SweepFactor *factor, const char *value)
{
    const GPtrArray *values = factor->values;
    if (factor->setting == &SETTING_METHOD && factor->sweep->study->shows_labels &&
        method_named(value))
        return g_strdup(method_named(value)->choice.label);
    if (factor->setting->kind == &KIND_DATABASES && !*value)
        return g_strdup("none");
    if (lists_all(factor->setting, value))
        return g_strdup("all");
    const char *shown = last_step(value);
    for (size_t i = 0; shown != value && i < values->len; i++) {
        if (values->pdata[i] != value && g_str_equal(last_step(values->pdata[i]), shown))
            return g_utf8_make_valid(value, -1);
    }
    g_autofree char *valid = g_utf8_make_valid(shown, -1);
    if (g_utf8_strlen(valid, -1) <= LONGEST_LABEL || shown != value)
        return g_steal_pointer(&valid);
    g_autofree char *start = g_utf8_substring(valid, 0, LONGEST_LABEL - 3);
    return g_strconcat(start, "...", NULL);
}
