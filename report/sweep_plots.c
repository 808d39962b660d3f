#include "report/sweep_plots.h"

#include "base/lists.h"
#include "experiment/layout.h"
#include "experiment/sweep.h"
#include "report/captions.h"
#include "report/score_plots.h"
#include "report/sweep_factors.h"
#include "report/table.h"
#include "report/tiles.h"

#include <math.h>

/* Numbers that span this ratio get a logarithmic axis. */
enum { LOG_RATIO = 12 };

typedef struct Chart {
    const Quantity *quantity;
    SweepFactor across, other; /* the second is that of the rows or of the lines */
    GArray *rest;              /* of SweepFactor: those that tell panels apart */
    char *caption;
    GPtrArray *plots;
    GHashTable *panels; /* the plots, by their subtitles */
} Chart;

static char *shared_split(const Sweep *sweep)
{
    const Settings *cells = (const void *)sweep->cells->data;
    g_autofree char *first = split_caption(sweep->study, cells[0]);
    for (size_t i = 1; i < sweep->cells->len; i++) {
        g_autofree char *other = split_caption(sweep->study, cells[i]);
        if (!g_str_equal(first, other))
            return g_strdup(sweep_is_leaked(sweep) ? "some LEAKED" : "held out");
    }
    return g_steal_pointer(&first);
}

/* Such as "35 subjects, both ears, 5 folds", with the number only if all cells scored as many. */
static char *shared_caption(const Sweep *sweep, const GArray *entries)
{
    const Entry *each = (const void *)entries->data;
    size_t subjects = entries->len > 0 ? result_scored_subjects(each[0].result) : 0;
    for (size_t i = 1; i < entries->len; i++) {
        if (each[i].result != each[i - 1].result &&
            result_scored_subjects(each[i].result) != subjects)
            subjects = 0;
    }
    g_autofree char *split = shared_split(sweep);
    if (subjects < 2)
        return g_strconcat("both ears, ", split, NULL);
    return g_strdup_printf("%zu subjects, both ears, %s", subjects, split);
}

static Chart chart_new(const Sweep *sweep, const Quantity *quantity, GArray *entries,
                       const Setting *across, const Setting *other)
{
    Chart chart = {.quantity = quantity,
                   .across = factor_new(sweep, across, entries),
                   .other = factor_new(sweep, other, entries),
                   .rest = factors_new(),
                   .caption = shared_caption(sweep, entries),
                   .plots = plots_new(),
                   .panels = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) rest = sweep_varied(sweep);
    g_ptr_array_insert(rest, 0, (void *)&SETTING_METHOD);
    if (sweep->study->counts)
        g_ptr_array_add(rest, (void *)sweep->study->counts);
    EACH_SETTING (setting, rest) {
        if (setting != across && setting != other)
            g_array_append_vals(chart.rest, (SweepFactor[]){factor_new(sweep, setting, entries)},
                                1);
    }
    return chart;
}

static GPtrArray *chart_finish(Chart *chart)
{
    factor_clear(&chart->across);
    factor_clear(&chart->other);
    g_free(chart->caption);
    g_array_unref(chart->rest);
    g_hash_table_unref(chart->panels);
    return chart->plots;
}

/* False if the factor does not concern the entry. */
static bool place_of(const SweepFactor *factor, const Entry *entry, unsigned *place)
{
    return g_ptr_array_find(factor->values, factor_value(factor, entry), place);
}

static char *subtitle_for(const Chart *chart, const Entry *entry)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; entry && i < chart->rest->len; i++) {
        const SweepFactor *factor = &g_array_index(chart->rest, SweepFactor, i);
        unsigned place = 0;
        if (!place_of(factor, entry, &place))
            continue;
        g_autofree char *label = factor_label(factor, factor->values->pdata[place]);
        if (factor->setting != &SETTING_METHOD)
            g_string_append_printf(text, "%s = ", factor_name(factor));
        g_string_append_printf(text, "%s, ", label);
    }
    g_string_append(text, chart->caption);
    return g_string_free(text, false);
}

/* The entry's panel, which `make` makes if it is new. */
static Plot *panel_for(const Chart *chart, const Entry *entry, Plot *(*make)(const Chart *))
{
    g_autofree char *subtitle = subtitle_for(chart, entry);
    Plot *plot = g_hash_table_lookup(chart->panels, subtitle);
    if (plot)
        return plot;
    plot = make(chart);
    plot->subtitle = g_steal_pointer(&subtitle);
    g_hash_table_insert(chart->panels, plot->subtitle, plot);
    g_ptr_array_add(chart->plots, plot);
    return plot;
}

static void name_ticks(const SweepFactor *factor, Axis *axis)
{
    for (size_t i = 0; i < factor->values->len; i++) {
        g_autofree char *label = factor_label(factor, factor->values->pdata[i]);
        axis_add_name(axis, label);
    }
}

static Plot *blank_heat_map(const Chart *chart)
{
    Plot *plot = plot_new(g_strconcat(chart->quantity->title, ", minus the mean's", NULL),
                          factor_name(&chart->across), factor_name(&chart->other));
    name_ticks(&chart->across, &plot->x);
    name_ticks(&chart->other, &plot->y);
    g_autofree char *quantity = quantity_axis_label(chart->quantity),
                    *label = g_strconcat(quantity, " minus the mean's", NULL);
    plot_set_tiles(plot, label, "Holm's p < 0.05");
    return plot;
}

static int compare_places(const void *a, const void *b)
{
    const Entry *first = a, *second = b;
    if (first->row.count != second->row.count)
        return first->row.count < second->row.count ? -1 : 1;
    const size_t one = choice_named(SETTING_METHOD.choice, first->row.method),
                 other = choice_named(SETTING_METHOD.choice, second->row.method);
    return (one > other) - (one < other);
}

/* Panels keep their places as results come in. */
static GArray *entries_to_plot(const Sweep *sweep, const Quantity *quantity, bool has_mean)
{
    g_autoptr(GArray) all = sweep_entries(sweep, quantity);
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    for (size_t i = 0; i < all->len; i++) {
        const Entry *entry = &g_array_index(all, Entry, i);
        if (has_mean || !entry_is_mean(entry))
            g_array_append_vals(entries, entry, 1);
    }
    g_array_sort(entries, compare_places);
    return entries;
}

static void share_scale(const GPtrArray *plots)
{
    Plot *const *each = (void *)plots->pdata;
    double reach = 0;
    for (size_t i = 0; i < plots->len; i++)
        reach = fmax(reach, each[i]->scale.max);
    for (size_t i = 0; i < plots->len; i++) {
        each[i]->scale.min = -reach;
        each[i]->scale.max = reach;
    }
}

/* The difference from the mean over two settings, with a blank for each cell still to come. */
static GPtrArray *sweep_heat_maps(const Sweep *sweep, const Quantity *quantity,
                                  const Setting *across, const Setting *up)
{
    g_autoptr(GArray) entries = entries_to_plot(sweep, quantity, false);
    Chart chart = chart_new(sweep, quantity, entries, across, up);
    for (size_t i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        unsigned column = 0, row = 0;
        if (place_of(&chart.across, entry, &column) && place_of(&chart.other, entry, &row))
            plot_set_tile(panel_for(&chart, entry, blank_heat_map), column, row,
                          entry->difference.mean, entry->p_holm < SIGNIFICANT_P);
    }
    if (chart.plots->len == 0)
        panel_for(&chart, NULL, blank_heat_map);
    share_scale(chart.plots);
    return chart_finish(&chart);
}

static bool is_numeric(const SweepFactor *factor)
{
    return factor->values->len > 0 && !isnan(factor_number(factor, factor->values->len - 1));
}

static Plot *blank_curves(const Chart *chart)
{
    const SweepFactor *across = &chart->across;
    const char *name =
        across->setting == &SETTING_MEASUREMENTS ? "measured directions" : across->setting->name;
    Plot *plot = quantity_plot_new(title_against(chart->quantity, name), name, chart->quantity);
    if (!is_numeric(across)) {
        name_ticks(across, &plot->x);
        return plot;
    }
    const double low = factor_number(across, 0),
                 high = factor_number(across, across->values->len - 1),
                 pad = high > low ? 0.05 * (high - low) : 1;
    plot->x.is_whole = true;
    for (size_t i = 0; i < across->values->len; i++)
        plot->x.is_whole &= factor_number(across, i) == floor(factor_number(across, i));
    plot->x.is_log = low > 0 && high >= LOG_RATIO * low;
    plot->x.min = plot->x.is_log ? 0.9 * low : low - pad;
    plot->x.max = plot->x.is_log ? 1.1 * high : high + pad;
    return plot;
}

static const Series *line_for(const Chart *chart, Plot *plot, size_t place)
{
    const SweepFactor *lines = &chart->other;
    g_autofree char *label = factor_label(lines, lines->values->pdata[place]),
                    *name = g_strconcat(lines->setting == &SETTING_MEASUREMENTS ? "n = " : "",
                                        label, NULL);
    for (size_t i = 0; i < plot->series->len; i++) {
        if (g_str_equal(((const Series *)plot->series->pdata[i])->name, name))
            return plot->series->pdata[i];
    }
    const Mark mark = is_numeric(&chart->across) ? MARK_LINE : MARK_SYMBOLS;
    if (lines->setting == &SETTING_METHOD)
        return plot_add_method(plot, name, mark, lines->values->pdata[place]);
    return plot_add(plot, name, mark, place);
}

static int compare_points(const void *a, const void *b)
{
    const PlotPoint *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

static void add_point(const Chart *chart, Plot *plot, size_t column, size_t line, Estimate value)
{

    series_add(line_for(chart, plot, line),
               is_numeric(&chart->across) ? factor_number(&chart->across, column)
                                          : (double)column + dodge(line, chart->other.values->len),
               value.mean, value.margin);
}

static GPtrArray *curves(const Sweep *sweep, const Quantity *quantity, const Setting *across,
                         const Setting *lines)
{
    g_autoptr(GArray) entries = entries_to_plot(sweep, quantity, lines == &SETTING_METHOD);
    Chart chart = chart_new(sweep, quantity, entries, across, lines);
    for (size_t i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        unsigned column = 0, line = 0;
        if (entry->value.count > 0 && place_of(&chart.across, entry, &column) &&
            place_of(&chart.other, entry, &line))
            add_point(&chart, panel_for(&chart, entry, blank_curves), column, line, entry->value);
    }
    if (chart.plots->len == 0)
        panel_for(&chart, NULL, blank_curves);
    for (size_t i = 0; i < chart.plots->len; i++) {
        Plot *plot = chart.plots->pdata[i];
        for (size_t j = 0; j < plot->series->len; j++)
            g_array_sort(((Series *)plot->series->pdata[j])->points, compare_points);
        plot_spare_runaways(plot);
        g_autofree char *subtitle = g_steal_pointer(&plot->subtitle);
        plot_set_subtitle(plot, "%s, 95%% intervals", subtitle);
    }
    return chart_finish(&chart);
}

/* The score against a setting, with intervals. Where counts differ and the setting is no number,
 * it is against the count with a line for each value (Romigh's figure 3). */
static GPtrArray *sweep_curves(const Sweep *sweep, const Quantity *quantity, const Setting *setting)
{
    g_autoptr(GArray) entries = sweep_entries(sweep, quantity);
    g_auto(SweepFactor) counts = factor_new(sweep, &SETTING_MEASUREMENTS, entries),
                        swept = factor_new(sweep, setting, entries);
    if (counts.values->len < 2)
        return curves(sweep, quantity, setting, &SETTING_METHOD);
    if (is_numeric(&swept))
        return curves(sweep, quantity, setting, &SETTING_MEASUREMENTS);
    return curves(sweep, quantity, &SETTING_MEASUREMENTS, setting);
}

/* Settings that were tried one at a time never leave their defaults together. */
static bool form_grid(const Sweep *sweep, const Setting *one, const Setting *other)
{
    bool do_meet = false, share_method = false;
    for (size_t i = 0; i < sweep->cells->len; i++) {
        const Settings cell = g_array_index(sweep->cells, Settings, i);
        do_meet |= !settings_is_default(cell, one) && !settings_is_default(cell, other);
    }
    for (size_t i = 0; method_at(i); i++)
        share_method |= setting_concerns(sweep->study, one, method_at(i)) &&
                        setting_concerns(sweep->study, other, method_at(i));
    return do_meet && share_method;
}

static int most_values_first(const void *a, const void *b, void *sweep)
{
    g_auto(SweepFactor) first = factor_new(sweep, *(const Setting *const *)a, NULL),
                        second = factor_new(sweep, *(const Setting *const *)b, NULL);
    return (int)second.values->len - (int)first.values->len;
}

static GPtrArray *plots_for(const Sweep *sweep, const Quantity *quantity, GPtrArray *varied)
{
    if (varied->len == 0) {
        g_ptr_array_add(varied, (void *)sweep->study->methods);
        return curves(sweep, quantity,
                      sweep->study->counts ? sweep->study->counts : &SETTING_METHOD,
                      &SETTING_METHOD);
    }
    g_autoptr(GPtrArray) longest = g_ptr_array_copy(varied, NULL, NULL);
    g_ptr_array_sort_with_data(longest, most_values_first, (void *)sweep);
    if (varied->len > 1 && form_grid(sweep, longest->pdata[0], longest->pdata[1])) {
        /* Long names read better beside the rows than under the columns. */
        const bool is_turned = ((const Setting *)longest->pdata[0])->choice != NULL;
        return sweep_heat_maps(sweep, quantity, longest->pdata[is_turned],
                               longest->pdata[!is_turned]);
    }
    GPtrArray *plots = plots_new();
    EACH_SETTING (setting, varied) {
        g_ptr_array_extend_and_steal(plots, sweep_curves(sweep, quantity, setting));
        if (quantity_beside(quantity))
            g_ptr_array_extend_and_steal(plots,
                                         sweep_curves(sweep, quantity_beside(quantity), setting));
    }
    return plots;
}

GPtrArray *sweep_plots(const Sweep *sweep, const Quantity *quantity, char **name)
{
    g_autoptr(GPtrArray) varied = sweep_varied(sweep);
    GPtrArray *plots = plots_for(sweep, quantity, varied);
    g_autoptr(GString) names = g_string_new(NULL);
    EACH_SETTING (setting, varied)
        text_join(names, "-", setting->name);
    if (name)
        *name = quantity_file_name(names->str, quantity);
    return plots;
}
