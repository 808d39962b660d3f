#include "report/sweep_report.h"

#include "experiment/sweep.h"
#include "methods/measures/correlations.h"
#include "report/score_plots.h"
#include "report/score_tables.h"
#include "scores/sd.h"

#include <math.h>

static void add_figures(Table *table, const Result *result, Row row, const GPtrArray *others)
{
    table_text(table, TONE_PLAIN, "%s", row.method);
    if (row.count > 0)
        table_figure(table, TONE_PLAIN, 0, (double)row.count);
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_figure(table, TONE_PLAIN, 4,
                     result_estimate(result, row, (Metric){KEY_SD, BANDS[band].name}).mean);
    table_figure(table, TONE_PLAIN, 4, result_estimate(result, row, METRIC_SD).margin);
    if (row.count == 0) {
        table_figure(
            table, TONE_PLAIN, 3,
            result_fit(result, row.method, CORRELATE_NAMES[WITH_ELEVATION].key, reading_place(0)));
        table_figure(table, TONE_PLAIN, 0, result_fit(result, row.method, "graph", "components"));
    }
    for (size_t i = 1; i < others->len; i++)
        table_figure(table, TONE_PLAIN, 4,
                     result_estimate(result, row, metric_of(others->pdata[i])).mean);
}

static void add_figure_headings(Table *table, const Study *study, const GPtrArray *quantities)
{
    table_text(table, TONE_PLAIN, "%s", study->method_noun);
    if (study->gives == USES_MEASUREMENTS)
        table_text(table, TONE_PLAIN, "n");
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_text(table, TONE_PLAIN, "sd_%s", BANDS[band].name);
    table_text(table, TONE_PLAIN, "margin95");
    if (study->gives == USES_MEASURES) {
        table_text(table, TONE_PLAIN, "r_elevation");
        table_text(table, TONE_PLAIN, "components");
    }
    for (size_t i = 1; i < quantities->len; i++)
        table_text(table, TONE_PLAIN, "%s", ((const Quantity *)quantities->pdata[i])->key);
}

static GPtrArray *varied_settings(const GPtrArray *results)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Settings));
    for (size_t i = 0; i < results->len; i++)
        g_array_append_vals(cells, &((const Result *)results->pdata[i])->settings, 1);
    GPtrArray *varied = settings_offered(((const Result *)results->pdata[0])->study->settings);
    for (unsigned i = varied->len; i-- > 0;) {
        if (!sweep_varies(cells, varied->pdata[i]) &&
            !(varied->pdata[i] == &SETTING_LEAK && result_is_leaked(results->pdata[0])))
            g_ptr_array_remove_index(varied, i);
    }
    return varied;
}

Table *sweep_table(const GPtrArray *results)
{
    Table *table = table_new("Spectral distortion, dB, by band in kHz");
    table_row(table, TONE_PLAIN, "dataset");
    if (results->len == 0)
        return table;
    g_autoptr(GPtrArray) varied = varied_settings(results),
                         quantities = result_quantities(results->pdata[0]);
    EACH_SETTING (setting, varied)
        table_text(table, TONE_PLAIN, "%s", setting->name);
    table->text_columns = varied->len + 2;
    add_figure_headings(table, ((const Result *)results->pdata[0])->study, quantities);
    for (size_t cell = 0; cell < results->len; cell++) {
        const Result *result = results->pdata[cell];
        const Counts *counts = &result->counts;
        g_autoptr(GPtrArray) methods = result_methods(result, NULL);
        for (size_t i = 0; i < methods->len * counts->length; i++) {
            table_row(table, TONE_PLAIN, "%s", result->dataset_name);
            EACH_SETTING (setting, varied)
                table_text(table, TONE_PLAIN, "%s", settings_text(result->settings, setting));
            add_figures(
                table, result,
                (Row){methods->pdata[i / counts->length], counts->values[i % counts->length]},
                quantities);
        }
    }
    return table;
}

/* NAN if its value there is not a plain number. */
static double number_in(const GArray *cells, size_t index, const Setting *setting)
{
    const char *text = settings_text(g_array_index(cells, Settings, index), setting);
    return !setting->kind->is_list && g_ascii_isdigit(*text) ? g_ascii_strtod(text, NULL) : NAN;
}

Plot *sweep_plot(const GArray *cells, const Setting *setting, const GPtrArray *results)
{
    Plot *plot = plot_new(g_strdup_printf("Spectral distortion against %s", setting->name),
                          setting->name, "dB");
    double low = INFINITY, high = -INFINITY;
    bool is_numeric = true;
    for (size_t i = 0; i < cells->len; i++) {
        is_numeric &= !isnan(number_in(cells, i, setting));
        low = fmin(low, number_in(cells, i, setting));
        high = fmax(high, number_in(cells, i, setting));
    }
    for (size_t i = 0; !is_numeric && i < MIN(cells->len, AXIS_MAX_TICKS); i++)
        plot->x.names[i] = settings_text(g_array_index(cells, Settings, i), setting);
    plot->x.is_log = is_numeric && low > 0 && high >= 12 * low;
    plot->x.min = !is_numeric ? -0.5 : plot->x.is_log ? 0.9 * low : low - 0.5;
    plot->x.max = !is_numeric ? cells->len - 0.5 : plot->x.is_log ? 1.1 * high : high + 0.5;
    for (size_t index = 0; method_at(index); index++) {
        const char *method = method_at(index)->choice.name;
        const Series *series = NULL;
        for (size_t i = 0; i < results->len; i++) {
            const Result *result = results->pdata[i];
            const Estimate estimate =
                result_estimate(result, (Row){method, result->counts.values[0]}, METRIC_SD);
            if (estimate.count == 0)
                continue;
            series = series
                         ? series
                         : plot_add_method(plot, result_label(result, method), MARK_LINE, method);
            series_add(series, is_numeric ? number_in(cells, i, setting) : (double)i, estimate.mean,
                       0);
        }
    }
    return plot;
}
