#include "report/sweep_report.h"

#include "study/sweep.h"

#include <math.h>

static const StudyResult *result_at(const GPtrArray *records, size_t index)
{
    return ((const Record *)records->pdata[index])->study;
}

static void add_figures(Table *table, const StudyResult *result, size_t index)
{
    const ConditionResult *condition = &result->conditions[index];
    table_text(table, TONE_PLAIN, "%s", condition_at(index)->choice.name);
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_figure(table, TONE_PLAIN, 4, result_estimate(result, index, METRIC_SD, band).mean);
    table_figure(table, TONE_PLAIN, 4, result_estimate(result, index, METRIC_SD, BAND_ALL).margin);
    table_figure(table, TONE_PLAIN, 3,
                 condition->folds_embedded ? condition->correlation[WITH_ELEVATION][0] : NAN);
    table_figure(table, TONE_PLAIN, 0, condition->components > 0 ? condition->components : NAN);
}

Table *sweep_table(const GPtrArray *records)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Settings));
    for (size_t i = 0; i < records->len; i++)
        g_array_append_vals(cells, &result_at(records, i)->origin.settings, 1);
    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    Table *table = table_new("Spectral distortion, dB, by band in kHz");
    table_row(table, TONE_PLAIN, "dataset");
    EACH_SETTING (setting, FOR_STUDY) {
        if (sweep_varies(cells, setting)) {
            g_ptr_array_add(varied, (void *)setting);
            table_text(table, TONE_PLAIN, "%s", setting->name);
        }
    }
    table->text_columns = varied->len + 2;
    table_text(table, TONE_PLAIN, "condition");
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_text(table, TONE_PLAIN, "sd_%s", BANDS[band].name);
    for (const char *const *heading =
             (const char *[]){"margin95", "r_elevation", "components", NULL};
         *heading; heading++)
        table_text(table, TONE_PLAIN, "%s", *heading);
    for (size_t row = 0; row < records->len * condition_count(); row++) {
        const StudyResult *result = result_at(records, row / condition_count());
        if (!condition_is_chosen(&result->origin.settings, row % condition_count()))
            continue;
        table_row(table, TONE_PLAIN, "%s", result->origin.dataset_name);
        for (size_t i = 0; i < varied->len; i++) {
            g_autofree char *value = setting_format(varied->pdata[i], &result->origin.settings);
            table_text(table, TONE_PLAIN, "%s", value);
        }
        add_figures(table, result, row % condition_count());
    }
    return table;
}

/* NAN if its value there is not a plain number. */
static double number_in(const GArray *cells, size_t index, const Setting *setting)
{
    g_autofree char *text = setting_format(setting, &g_array_index(cells, Settings, index));
    return setting->kind != &KIND_FLAGS && g_ascii_isdigit(*text) ? g_ascii_strtod(text, NULL)
                                                                  : NAN;
}

Plot *sweep_plot(const GArray *cells, const Setting *setting, const GPtrArray *records)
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
    for (size_t i = 0; !is_numeric && i < MIN(cells->len, AXIS_MAX_TICKS); i++) {
        g_autofree char *text = setting_format(setting, &g_array_index(cells, Settings, i));
        plot->x.names[i] = g_intern_string(text);
    }
    plot->x.is_log = is_numeric && low > 0 && high >= 12 * low;
    plot->x.min = !is_numeric ? -0.5 : plot->x.is_log ? 0.9 * low : low - 0.5;
    plot->x.max = !is_numeric ? cells->len - 0.5 : plot->x.is_log ? 1.1 * high : high + 0.5;
    for (size_t condition = 0; condition < condition_count(); condition++) {
        const Series *series = NULL;
        for (size_t i = 0; i < records->len; i++) {
            if (!condition_is_chosen(&result_at(records, i)->origin.settings, condition))
                continue;
            series = series ? series
                            : plot_add(plot, condition_at(condition)->choice.label, MARK_LINE,
                                       condition);
            series_add(series, is_numeric ? number_in(cells, i, setting) : (double)i,
                       result_estimate(result_at(records, i), condition, METRIC_SD, BAND_ALL).mean,
                       0);
        }
    }
    return plot;
}
