#include "experiment/sweep.h"

#include "base/memory.h"
#include "experiment/ranking.h"

#include <stdlib.h>

enum { CELLS_BETWEEN_RETURNS = 4 };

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

static const char *separators_of(const Setting *setting)
{
    if (setting->kind == &KIND_DATABASES)
        return ",";
    return setting->kind->is_list ? "/" : ",/";
}

bool sweep_add_values(GPtrArray *values, const Setting *setting, const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(*text ? text : " ", separators_of(setting), 0);
    g_autoptr(GRegex) range =
        g_regex_new("^(\\d{1,9})\\.\\.(\\d{1,9})(?:([+x])(\\d{1,9}))?$", 0, 0, NULL);
    for (char **word = words; *word; word++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_str_is_ascii(*word) || !g_regex_match(range, g_strstrip(*word), 0, &match))
            g_ptr_array_add(values, g_strdup(*word));
        else if (!add_range(values, setting, match, error))
            return false;
    }
    return true;
}

static bool check_size(size_t cell_count, const Setting *setting, GError **error)
{
    return cell_count <= SWEEP_MAX_CELLS ||
           fail(error, ERROR_USAGE,
                NAMING("%s") " makes the sweep larger than the limit of %d cells", setting->name,
                SWEEP_MAX_CELLS);
}

bool sweep_multiply(GArray *cells, const Setting *setting, const GPtrArray *values,
                    ValueTaker *take, GError **error)
{
    const size_t count = cells->len;
    if (!check_size(count * values->len, setting, error))
        return false;
    for (size_t i = 0; i < count * values->len; i++) {
        Settings cell = g_array_index(cells, Settings, i / values->len);
        if (!take(&cell, setting, values->pdata[i % values->len], error))
            return false;
        g_array_append_val(cells, cell);
    }
    g_array_remove_range(cells, 0, (unsigned)count);
    return true;
}

static bool is_listed(SettingList list, const Setting *setting)
{
    while (list && *list && *list != setting)
        list++;
    return list && *list;
}

bool setting_affects(const Study *study, Settings settings, const Setting *setting,
                     const Method *method)
{
    return is_listed(study->predictions->reads, setting) ||
           method_can_be_affected(method, settings, setting);
}

bool setting_can_affect(const Study *study, const Setting *setting, const Method *method)
{
    return setting_affects(study, (Settings){0}, setting, method) ||
           (method->settings && setting != &SETTING_REPEATS &&
            setting_named(method->settings, setting->name));
}

bool setting_concerns(const Study *study, const Setting *setting, const Method *method)
{
    return is_listed(study->settings, setting) || setting_can_affect(study, setting, method);
}

Settings sweep_with_mean(const Study *study, Settings cell)
{
    if (!study_offers_mean(study))
        return cell;
    return settings_including(cell, study->methods, METHOD_MEAN.choice.name);
}

/* With the mean, and only those other methods that the setting concerns. */
static Settings with_methods_for(const Study *study, Settings cell, const Setting *setting)
{
    cell = sweep_with_mean(study, cell);
    g_autoptr(GPtrArray) methods = study_methods(study, cell);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (method != &METHOD_MEAN && !method->external &&
            !setting_concerns(study, setting, method))
            cell = settings_toggled(cell, study->methods, method->choice.name);
    }
    return cell;
}

void sweep_make_comparable(GArray *cells, const Study *study)
{
    Settings *each = (void *)cells->data;
    const Quantity *leading = sweep_leading_quantity(&(Sweep){.study = study, .cells = cells});
    const Score *score = score_of(leading);
    for (size_t i = 0; i < cells->len; i++) {
        each[i] = sweep_with_mean(study, each[i]);
        if (!score_is_run(score, study_settings(study, each[i])))
            each[i] = settings_toggled(each[i], &SETTING_METRICS, score->choice.name);
    }
}

void sweep_drop_repeats(GArray *cells)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < cells->len;) {
        if (g_hash_table_add(seen, (void *)g_array_index(cells, Settings, i).values))
            i++;
        else
            g_array_remove_index(cells, i);
    }
}

bool sweep_branch(GArray *cells, const Study *study, Settings stem, const Setting *setting,
                  const GPtrArray *values, ValueTaker *take, GError **error)
{
    g_autoptr(GArray) branch = g_array_new(false, false, sizeof(Settings));
    stem = with_methods_for(study, stem, setting);
    g_autoptr(GPtrArray) methods = study_methods(study, stem);
    if (methods->len < 2 && !is_listed(study->settings, setting))
        return fail(
            error, ERROR_USAGE,
            NAMING("%s") " concerns none of the " NAMING("%s") "; add the one that it belongs to",
            setting->name, study->methods->name);
    if (!sweep_multiply(g_array_append_val(branch, stem), setting, values, take, error))
        return false;
    g_array_append_vals(cells, branch->data, branch->len);
    return check_size(cells->len, setting, error);
}

GPtrArray *sweep_settings(const Study *study)
{
    GPtrArray *settings = settings_offered(study->settings);
    int unoffered = 0;
    for (SettingList each = study->settings; *each; each++) {
        if (!g_ptr_array_find(settings, *each, NULL))
            g_ptr_array_insert(settings, unoffered++, (void *)*each);
    }
    return settings;
}

const Setting *sweep_setting_named(const Study *study, const char *name)
{
    g_autoptr(GPtrArray) settings = sweep_settings(study);
    EACH_SETTING (setting, settings) {
        if (g_str_equal(setting->name, name))
            return setting;
    }
    return NULL;
}

GPtrArray *sweep_order(const Study *study)
{
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GPtrArray) offered = sweep_settings(study);
    EACH_SETTING (setting, offered) {
        if (setting->kind == &KIND_DATABASES)
            g_ptr_array_add(order, (void *)setting);
    }
    for (SettingList each = study->costly; *each; each++)
        g_ptr_array_add(order, (void *)*each);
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

/* Whether the cells from `next` on share no value of the setting with those before. */
static bool starts_afresh(const GArray *cells, size_t next, const Setting *setting)
{
    const Settings *each = (const void *)cells->data;
    const char *last = settings_text(each[next - 1], setting),
               *coming = settings_text(each[next], setting);
    for (size_t i = 0; i < next; i++) {
        if (g_str_equal(settings_text(each[i], setting), coming))
            return false;
    }
    for (size_t i = next; i < cells->len; i++) {
        if (g_str_equal(settings_text(each[i], setting), last))
            return false;
    }
    return true;
}

void sweep_release(Engine *engine, const Study *study, const GArray *cells, size_t next)
{
    g_autoptr(GPtrArray) settings = sweep_settings(study);
    EACH_SETTING (setting, settings) {
        if (next < cells->len && starts_afresh(cells, next, setting))
            engine_forget(engine, setting);
    }
    /* A cell's heads are large, and another cell needs only their scores, unless it scores them in
     * another way. */
    if (!sweep_varies(cells, &SETTING_METRICS) && !sweep_varies(cells, &SETTING_CONTRAST)) {
        engine_forget_stage(engine, study->predictions);
        engine_forget_stage(engine, study->answers);
    }
    /* Results pile up between the freed blocks, so that large arrays cannot use those again. */
    if (next % CELLS_BETWEEN_RETURNS == 0)
        memory_return_freed();
}
