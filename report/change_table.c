#include "report/change_table.h"

#include "base/lists.h"
#include "experiment/budget.h"
#include "report/test_tables.h"
#include "report/text.h"

#include <math.h>

const char *setting_label(const Setting *setting)
{

    return setting->label ? setting->label : setting->name;
}

bool setting_has_flags(const Setting *setting)
{
    return setting->kind->is_list && setting->choice && !setting->label;
}

static char *value_briefly(Settings settings, const Setting *setting)
{
    const char *value = settings_text(settings, setting);
    if (!*value)
        return g_strdup("none");
    return strchr(value, '/') ? g_path_get_basename(value) : g_strdup(value);
}

static void add_change(GString *text, const Setting *setting, Settings before, Settings after)
{
    if (g_str_equal(settings_text(before, setting), settings_text(after, setting)))
        return;
    if (!setting_has_flags(setting)) {
        g_autofree char *old = value_briefly(before, setting), *new = value_briefly(after, setting);
        g_autofree char *change = g_strdup_printf("%s %s → %s", setting_label(setting), old, new);
        text_join(text, ", ", change);
        return;
    }
    for (size_t i = 0; setting->choice(i); i++) {
        const Choice *flag = setting->choice(i);
        const bool is_on = settings_include(after, setting, flag->name);
        g_autofree char *change = g_strdup_printf("%s %s", flag->label, is_on ? "on" : "off");
        if (is_on != settings_include(before, setting, flag->name))
            text_join(text, ", ", change);
    }
}

char *settings_change_text(SettingList list, Settings before, Settings after)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) offered = settings_offered(list);
    if (!g_ptr_array_find(offered, &SETTING_DATA, NULL))
        g_ptr_array_insert(offered, 0, (void *)&SETTING_DATA);
    EACH_SETTING (setting, offered)
        add_change(text, setting, before, after);
    return g_string_free(text, false);
}

const Quantity *figure_quantity(FigureLink figure)
{
    static const Quantity budget = SD_DETAIL(BUDGET_KEY, "Error budget", "budget", "dB", NULL);
    return g_str_equal(figure.key, budget.key) ? &budget : quantity_named(figure.key);
}

char *figure_name(FigureLink figure)
{
    const Quantity *quantity = figure_quantity(figure);
    GString *name = g_string_new(quantity->is_detail ? quantity->title : quantity->heading);
    if (g_str_equal(figure.key, BUDGET_KEY))
        text_join(name, ", ", budget_step(choice_named(budget_step, figure.column))->label);
    if (quantity->overall && !g_str_equal(figure.column, quantity->overall))
        g_string_append_printf(name, ", %s kHz", figure.column);
    if (figure.count > 0)
        g_string_append_printf(name, " from %zu direction%s", figure.count, plural(figure.count));
    return g_string_free(name, false);
}

/* `before`, with the choices of `after` as to what is compared and reported. */
static Settings with_same_rows(const Study *study, Settings before, Settings after)
{
    SettingList rows =
        SETTING_LIST(study->methods, &SETTING_METRICS, &SETTING_BUDGET, EXTERNAL_SETTINGS);
    for (; *rows; rows++)
        before = settings_with(before, *rows, settings_text(after, *rows));
    return before;
}

static void add_row(Table *table, const Report *report, FigureLink figure, GString *unchanged)
{
    const Quantity *quantity = figure_quantity(figure);
    const int decimals = report_decimals(report, quantity);
    const char *label = result_label(report->result, figure.method);
    double now = NAN;
    const Row row = {figure.method, figure.count};
    const Metric metric = {figure.key, figure.column};
    const Estimate change = result_change(report->result, report->previous, row, metric, &now);
    if (change.count == 0)
        return;
    if (fabs(change.mean) < 0.5 * pow(10, -decimals)) {
        text_join(unchanged, ", ", label);
        return;
    }
    table_row(table, TONE_PLAIN, "%s", label);
    table_figure(table, TONE_FAINT, decimals, now - change.mean);
    table_figure(table, TONE_PLAIN, decimals, now);
    table_link_row(table, row, NULL, metric);
    table_change_interval(table,
                          quantity->is_error ? difference_tone(change.mean, change.p) : TONE_PLAIN,
                          decimals, change.mean, change.margin);
    if (quantity->is_error || quantity->is_detail)
        table_verdict(table, change);
    else
        table_text(table, TONE_PLAIN, "%s", "");
    if (change.count < report->result->subject_names->len)
        table_text(table, TONE_FAINT, "%zu/%u", change.count, report->result->subject_names->len);
}

Table *change_table(const Report *report, FigureLink figure)
{
    const Result *result = report->result;
    const Settings before = report->previous->settings;
    g_autofree char *change = settings_change_text(
        result->study->settings, with_same_rows(result->study, before, result->settings),
        result->settings);
    const bool is_rerun = settings_equal(before, result->settings) && has_external_methods(before);
    if (!*change && !is_rerun)
        return NULL;
    Table *table = table_new("Change: %s", *change ? change : "the plug-ins ran again");
    g_autofree char *name = figure_name(figure);
    TABLE_HEADINGS(table, name, "before", "now", "change", "", "");
    g_autoptr(GString) unchanged = g_string_new(NULL);
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++) {
        figure.method = methods->pdata[i];
        add_row(table, report, figure, unchanged);
    }
    if (unchanged->len > 0)
        table_note(table, "Unchanged: %s.", unchanged->str);
    return table;
}
