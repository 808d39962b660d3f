#include "report/score_plots.h"

#include "report/fit_tables.h"
#include "scores/sd.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A point runs away if it is this many times the median. */
static const double RUNAWAY_RATIO = 2.5;

Series *plot_add_method(Plot *plot, const char *name, Mark mark, const char *method)
{
    return plot_add(plot, name, mark, choice_named(SETTING_METHOD.choice, method));
}

void plot_spare_runaways(Plot *plot)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(PlotPoint));
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        g_array_append_vals(points, series->points->data, series->points->len);
    }
    const PlotPoint *each = (const void *)points->data;
    g_autofree double *heights = g_new(double, points->len + 1);
    size_t count = 0;
    for (size_t i = 0; i < points->len; i++) {
        heights[count] = each[i].y;
        count += isfinite(each[i].y) != 0;
    }
    const double limit = RUNAWAY_RATIO * gsl_stats_median(heights, 1, count);
    double low = INFINITY, high = -INFINITY;
    bool has_runaway = false;
    for (size_t i = 0; i < points->len; i++) {
        has_runaway |= each[i].y > 2 * limit;
        if (each[i].y <= limit) {
            low = fmin(low, each[i].y - fmax(each[i].extra, 0));
            high = fmax(high, each[i].y + fmax(each[i].extra, 0));
        }
    }
    if (has_runaway && high > low) {
        plot->y.min = low - 0.03 * (high - low);
        plot->y.max = high + 0.12 * (high - low);
    }
}

char *quantity_file_name(const char *stem, const Quantity *quantity)
{
    if (g_str_equal(quantity->key, KEY_SD))
        return g_strdup(stem);
    return g_strdup_printf("%s-%.*s", stem, (int)strcspn(quantity->key, "_"), quantity->key);
}

/* A new array of the names of those that have scores so far. */
static GPtrArray *scored_methods(const Result *result)
{
    GPtrArray *methods = result_methods(result, NULL);
    for (unsigned i = methods->len; i-- > 0;) {
        if (result_folds_scored(result, methods->pdata[i]) == 0)
            g_ptr_array_remove_index(methods, i);
    }
    return methods;
}

static const Series *add_method(Plot *plot, const Result *result, const char *method, Mark mark)
{
    return plot_add_method(plot, result_label(result, method), mark, method);
}

Plot *band_plot(const Result *result)
{
    Plot *plot = plot_new(g_strdup("Spectral distortion by band, with 95% intervals"), "kHz", "dB");
    plot->x.min = -0.5;
    plot->x.max = NARROW_BANDS - 0.5;
    for (size_t band = 0; band < NARROW_BANDS; band++)
        plot->x.names[band] = BANDS[band].name;
    g_autoptr(GPtrArray) methods = scored_methods(result);
    for (size_t i = 0; i < methods->len; i++) {
        const Series *series = add_method(plot, result, methods->pdata[i], MARK_SYMBOLS);
        const double offset = 0.75 * (((double)i + 0.5) / methods->len - 0.5);
        for (size_t band = 0; band < NARROW_BANDS; band++) {
            const Estimate estimate = result_estimate(result, (Row){methods->pdata[i], 0},
                                                      (Metric){KEY_SD, BANDS[band].name});
            series_add(series, (double)band + offset, estimate.mean, estimate.margin);
        }
    }
    return plot;
}

Plot *count_plot(const Result *result, const Quantity *quantity)
{
    Plot *plot = plot_new(g_strconcat(quantity->title, " against measurements",
                                      result_is_leaked(result) ? " (leaked)" : "", NULL),
                          "measured directions", quantity->unit);
    plot->x.is_log = true;
    g_autoptr(GPtrArray) methods = scored_methods(result);
    for (size_t i = 0; i < methods->len; i++) {
        const Series *series = add_method(plot, result, methods->pdata[i], MARK_LINE);
        for (size_t j = 0; j < result->counts.length; j++) {
            const Row row = {methods->pdata[i], result->counts.values[j]};
            const Estimate estimate = result_estimate(result, row, metric_of(quantity));
            series_add(series, (double)row.count, estimate.mean, estimate.margin);
        }
    }
    plot_spare_runaways(plot);
    return plot;
}

static Plot *direction_plot(const Result *result, Ear ear, bool by_azimuth)
{
    const Grid *grid = &result->grid;
    const char *key = by_azimuth ? KEYS_SD_BY_AZIMUTH[ear] : KEYS_SD_BY_ELEVATION[ear];
    const double *angles_deg = by_azimuth ? grid->azimuths_deg : grid->elevations_deg;
    Plot *plot = plot_new(
        g_strdup_printf("SD by %s, %s ear", by_azimuth ? "azimuth" : "elevation", EAR_NAMES[ear]),
        by_azimuth ? "azimuth, degrees" : "elevation, degrees", "dB");
    g_autoptr(GPtrArray) methods = scored_methods(result);
    for (size_t i = 0; i < methods->len; i++) {
        const Series *series = add_method(plot, result, methods->pdata[i], MARK_LINE);
        for (size_t j = 0; j < (by_azimuth ? grid->azimuth_count : grid->elevation_count); j++)
            series_add(series, angles_deg[j],
                       result_fit(result, methods->pdata[i], key, reading_place(j)), 0);
    }
    return plot;
}

static GPtrArray *by_band(const Result *result)
{
    return plots_of(band_plot(result), NULL);
}

static GPtrArray *by_azimuth(const Result *result)
{
    return plots_of(direction_plot(result, EAR_LEFT, true),
                    direction_plot(result, EAR_RIGHT, true));
}

static GPtrArray *by_elevation(const Result *result)
{
    return plots_of(direction_plot(result, EAR_LEFT, false),
                    direction_plot(result, EAR_RIGHT, false));
}

static GPtrArray *by_subject(const Result *result)
{
    Plot *plot = plot_new(g_strdup("Spectral distortion by subject"), "subject, in order", "dB");
    g_autoptr(GPtrArray) methods = scored_methods(result);
    for (size_t i = 0; i < methods->len; i++) {
        const Series *series = add_method(plot, result, methods->pdata[i], MARK_SYMBOLS);
        const Tally *tally = result_find(result, (Row){methods->pdata[i], 0}, METRIC_SD);
        for (size_t subject = 0; tally && subject < tally->length; subject++)
            series_add(series, (double)subject + 1, tally->values[subject], 0);
    }
    return plots_of(plot, NULL);
}

Plot *residual_plot(const Result *result)
{
    Plot *plot = plot_new(g_strdup("Residual variance against d, with dimension estimates"), "d",
                          "residual variance");
    g_autoptr(GPtrArray) methods = embedded_methods(result);
    for (size_t i = 0; i < methods->len; i++) {
        const Choice *method = &((const Method *)methods->pdata[i])->choice;
        const double dimension = result_fit(result, method->name, "dimension_estimate", "");
        g_autofree char *name = isnan(dimension)
                                    ? g_strdup(method->label)
                                    : g_strdup_printf("%s (%.1f)", method->label, dimension);
        const Series *series = NULL;
        for (size_t dim = 0;
             !isnan(result_fit(result, method->name, "residual_variance", reading_place(dim)));
             dim++) {
            series = series ? series : plot_add_method(plot, name, MARK_LINE, method->name);
            series_add(series, (double)dim + 1,
                       result_fit(result, method->name, "residual_variance", reading_place(dim)),
                       0);
        }
    }
    return plot;
}

static GPtrArray *of_residual(const Result *result)
{
    return plots_of(residual_plot(result), NULL);
}

const StudyPlots STUDY_PLOTS[] = {{"bands", by_band},          {"azimuth", by_azimuth},
                                  {"elevation", by_elevation}, {"subjects", by_subject},
                                  {"residual", of_residual},   {NULL, NULL}};

Plot *training_plot(const char *subject, const float *training, const float *validation,
                    size_t steps)
{
    Plot *plot =
        plot_new(g_strdup_printf("Network error, %s", subject), "step", "mean squared error");
    plot->y.is_log = true;
    const Series *fitted = plot_add(plot, "training", MARK_LINE, 0),
                 *held_out = plot_add(plot, "validation", MARK_LINE, 1);
    size_t best = 0;
    for (size_t step = 0; step < steps; step++) {
        series_add(fitted, (double)step + 1, training[step], 0);
        series_add(held_out, (double)step + 1, validation[step], 0);
        best = validation[step] < validation[best] ? step : best;
    }
    if (steps > 0)
        series_add(plot_add(plot, "best", MARK_SYMBOLS, 2), (double)best + 1, validation[best], 0);
    return plot;
}
