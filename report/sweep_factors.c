#include "report/sweep_factors.h"

#include "base/intern.h"
#include "experiment/layout.h"
#include "experiment/sweep.h"

#include <math.h>

enum { LONGEST_LABEL = 24 };

const char *factor_name(const Sweep *sweep, const Setting *factor)
{
    if (factor == &SETTING_METHOD)
        return sweep->study->method_noun;
    return factor == &SETTING_MEASUREMENTS ? "n" : factor->name;
}

const char *factor_value(const Sweep *sweep, const Setting *factor, const Entry *entry)
{
    if (factor == &SETTING_METHOD)
        return intern(entry->row.method);
    if (factor == &SETTING_MEASUREMENTS) {
        g_autofree char *count = g_strdup_printf("%zu", entry->row.count);
        return intern(count);
    }
    const Method *method = result_method(entry->result, entry->row.method);
    if (method && !setting_concerns(sweep->study, factor, method))
        return "";
    return intern(settings_text(entry->settings, factor));
}

double factor_number(const Setting *factor, const char *value)
{
    const bool is_list = factor->kind->is_list && factor != &SETTING_MEASUREMENTS;
    char *end = NULL;
    const double number = g_ascii_strtod(value, &end);
    return !is_list && g_ascii_isdigit(*value) && !*end ? number : NAN;
}

/* Words keep their order, after the numbers. */
static int compare_values(const void *a, const void *b, void *factor)
{
    const double first = fmin(factor_number(factor, *(const char *const *)a), INFINITY),
                 second = fmin(factor_number(factor, *(const char *const *)b), INFINITY);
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

GPtrArray *factor_values(const Sweep *sweep, const Setting *factor, const GArray *entries)
{
    const bool is_of_rows = factor == &SETTING_METHOD || factor == &SETTING_MEASUREMENTS;
    GPtrArray *values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < (is_of_rows ? entries : sweep->cells)->len; i++) {
        if (!is_of_rows && !concerns_cell(sweep, factor, i))
            continue;
        const char *value =
            is_of_rows ? factor_value(sweep, factor, &g_array_index(entries, Entry, i))
                       : intern(settings_text(g_array_index(sweep->cells, Settings, i), factor));
        if (g_hash_table_add(seen, (void *)value))
            g_ptr_array_add(values, (void *)value);
    }
    g_ptr_array_sort_with_data(values, compare_values, (void *)factor);
    return values;
}

static const char *last_step(const char *path)
{
    return *path == '/' && path[1] ? strrchr(path, '/') + 1 : path;
}

static bool lists_all(const Setting *factor, const char *value)
{
    if (!factor->kind->is_list || !factor->choice || strlen(value) <= LONGEST_LABEL)
        return false;
    g_autofree char *all = factor->kind->parse(factor, "all");
    return g_strcmp0(all, value) == 0;
}

char *factor_label(const Sweep *sweep, const Setting *factor, const GPtrArray *values,
                   const char *value)
{
    if (factor == &SETTING_METHOD && sweep->study->shows_labels && method_named(value))
        return g_strdup(method_named(value)->choice.label);
    if (factor->kind == &KIND_DATABASES && !*value)
        return g_strdup("none");
    if (lists_all(factor, value))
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
