#include "report/score_plots.h"

#include "report/captions.h"
#include "report/fit_tables.h"
#include "scores/sd.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Points beyond this many times the median are clipped, if any is twice as far. */
static const double RUNAWAY_RATIO = 2;

/* How much of the space between two ticks the methods spread over. */
static const double DODGE = 0.75;

/* The first methods of the list have styles of their own, the mean that of the foreground's colour.
 * The rows that are no method take the last. */
enum {
    OWN_STYLES = 14,
    STYLE_MEAN = 9,
    STYLE_OWN_EARS = SYMBOL_TARGET,
    STYLE_STRANGER = STYLE_OWN_EARS - 1
};

/* SIZE_MAX if it has none. */
static size_t own_style(const char *method)
{
    if (g_str_equal(method, ROW_OWN_EARS))
        return STYLE_OWN_EARS;
    if (g_str_equal(method, ROW_STRANGER))
        return STYLE_STRANGER;
    const size_t index = choice_named(SETTING_METHOD.choice, method),
                 mean = choice_named(SETTING_METHOD.choice, METHOD_MEAN.choice.name);
    if (index == mean)
        return STYLE_MEAN;
    if (index == STYLE_MEAN)
        return mean;
    return index < OWN_STYLES ? index : SIZE_MAX;
}

static bool has_style(const Plot *plot, size_t style)
{
    for (size_t i = 0; i < plot->series->len; i++) {
        if (((const Series *)plot->series->pdata[i])->style == style)
            return true;
    }
    return false;
}

/* First those that no method owns, then others' that this plot does not show. */
static size_t spare_style(const Plot *plot)
{
    for (size_t i = 0;; i++) {
        const size_t style = i < SERIES_INKS ? (OWN_STYLES + i) % SERIES_INKS : i;
        if (style != STYLE_MEAN && style != STYLE_OWN_EARS && style != STYLE_STRANGER &&
            !has_style(plot, style))
            return style;
    }
}

Series *plot_add_method(Plot *plot, const char *name, Mark mark, const char *method)
{
    size_t style = own_style(method);
    if (style == SIZE_MAX || has_style(plot, style))
        style = spare_style(plot);
    Series *series = plot_add(plot, name, mark, style);
    if (g_str_equal(method, ROW_OWN_EARS))
        series->ink = INK_GREY;
    return series;
}

char *quantity_axis_label(const Quantity *quantity)
{
    const int length = (int)strcspn(quantity->title, ",");
    if (!*quantity->unit)
        return g_strndup(quantity->title, (size_t)length);
    return g_strdup_printf("%.*s (%s)", length, quantity->title, quantity->unit);
}

Plot *quantity_plot_new(char *title, const char *x_label, const Quantity *quantity)
{
    g_autofree char *y_label = quantity_axis_label(quantity);
    return plot_new(title, x_label, y_label);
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

char *title_against(const Quantity *quantity, const char *variable)
{
    if (!quantity->is_error || strchr(quantity->title, ','))
        return g_strdup(quantity->title); /* it has a clause already */
    return g_strconcat(quantity->title, " against ", variable, NULL);
}

char *quantity_file_name(const char *stem, const Quantity *quantity)
{
    if (g_str_equal(quantity->key, KEY_SD))
        return g_strdup(stem);
    return g_strdup_printf("%s-%.*s", stem, (int)strcspn(quantity->key, "_"), quantity->key);
}

/* A new array of the names of the rows that have scores so far. */
static GPtrArray *scored_methods(const Result *result, const Score *score)
{
    GPtrArray *methods = result_methods(result, score);
    for (unsigned i = methods->len; i-- > 0;) {
        if (!row_is_reference(methods->pdata[i]) &&
            result_folds_scored(result, methods->pdata[i]) == 0)
            g_ptr_array_remove_index(methods, i);
    }
    return methods;
}

static const Series *add_method(Plot *plot, const Result *result, const char *method, Mark mark)
{
    return plot_add_method(plot, result_label(result, method), mark, method);
}

/* Where one figure of every method goes across a plot. */
typedef struct Station {
    double x;
    size_t count;
    Metric metric;
} Station;

/* A series with intervals for each method, and for the rows that `score` adds. Symbols stand side
 * by side. */
static void add_estimates(Plot *plot, const Result *result, const Score *score, Mark mark,
                          const Station *stations, size_t length)
{
    g_autoptr(GPtrArray) methods = scored_methods(result, score);
    for (size_t i = 0; i < methods->len; i++) {
        const Series *series = add_method(plot, result, methods->pdata[i], mark);
        const double aside = mark == MARK_SYMBOLS ? dodge(i, methods->len) : 0;
        for (const Station *at = stations; at < stations + length; at++) {
            const Estimate estimate =
                result_estimate(result, (Row){methods->pdata[i], at->count}, at->metric);
            series_add(series, at->x + aside, estimate.mean, estimate.margin);
        }
    }
}

static void set_caption(Plot *plot, const Result *result, const char *ears, size_t count,
                        bool has_intervals)
{
    g_autofree char *caption = result_caption(result, ears),
                    *measured = count ? g_strdup_printf(", n = %zu", count) : g_strdup("");
    plot_set_subtitle(plot, "%s%s%s", caption, measured, has_intervals ? ", 95% intervals" : "");
}

double dodge(size_t index, size_t count)
{
    return DODGE * (((double)index + 0.5) / (double)count - 0.5);
}

Plot *band_plot_at(const Result *result, size_t count)
{
    const DistortionKeys *keys = result_distortion_keys(result);
    Plot *plot = quantity_plot_new(g_strconcat(keys->title, " by band", NULL), "Band (kHz)",
                                   quantity_named(keys->by_band));
    set_caption(plot, result, "both ears", count, true);
    Station bands[NARROW_BANDS];
    for (size_t band = 0; band < NARROW_BANDS; band++) {
        axis_add_name(&plot->x, BANDS[band].name);
        bands[band] = (Station){(double)band, count, {keys->by_band, BANDS[band].name}};
    }
    add_estimates(plot, result, NULL, MARK_SYMBOLS, bands, NARROW_BANDS);
    return plot;
}

Plot *band_plot(const Result *result)
{
    return band_plot_at(result, result_featured_count(result));
}

Plot *count_plot(const Result *result, const Quantity *quantity)
{
    Plot *plot = quantity_plot_new(title_against(quantity, "measured directions"),
                                   "Measured directions", quantity);
    set_caption(plot, result, "both ears", 0, true);
    plot->x.is_log = true;
    const Counts *counts = &result->counts;
    Station stations[MAX_COUNTS];
    for (size_t i = 0; i < counts->length; i++)
        stations[i] = (Station){(double)counts->values[i], counts->values[i], metric_of(quantity)};
    add_estimates(plot, result, score_of(quantity), MARK_LINE, stations, counts->length);
    plot_spare_runaways(plot);
    return plot;
}

Plot *method_plot(const Result *result, const Quantity *quantity)
{
    Plot *plot = quantity_plot_new(g_strdup(quantity->title), "", quantity);
    set_caption(plot, result, "both ears", 0, true);
    axis_add_name(&plot->x, "");
    add_estimates(plot, result, score_of(quantity), MARK_SYMBOLS,
                  &(Station){.metric = metric_of(quantity)}, 1);
    return plot;
}

GPtrArray *quantity_plots(const Result *result, const Quantity *quantity)
{
    Plot *(*const make)(const Result *, const Quantity *) =
        result->study->counts ? count_plot : method_plot;
    const Quantity *beside = quantity_beside(quantity);
    return plots_of(make(result, quantity), beside ? make(result, beside) : NULL);
}

Plot *subject_plot(const Result *result, const Quantity *quantity, size_t count)
{
    Plot *plot = quantity_plot_new(
        g_strconcat(quantity->title, strchr(quantity->title, ',') ? "," : "", " by subject", NULL),
        "Subject, in order", quantity);
    set_caption(plot, result, "both ears", count, false);
    g_autoptr(GPtrArray) methods = scored_methods(result, score_of(quantity));
    for (size_t i = 0; i < methods->len; i++) {
        const Series *series = add_method(plot, result, methods->pdata[i], MARK_SYMBOLS);
        const Tally *tally =
            result_find(result, (Row){methods->pdata[i], count}, metric_of(quantity));
        for (size_t subject = 0; tally && subject < tally->length; subject++)
            series_add(series, (double)subject + 1, tally->values[subject], 0);
    }
    plot_spare_runaways(plot);
    return plot;
}

static Plot *direction_plot(const Result *result, Ear ear, bool by_azimuth)
{
    const Grid *grid = &result->grid;
    const DistortionKeys *keys = result_distortion_keys(result);
    const char *key = by_azimuth ? keys->by_azimuth[ear] : keys->by_elevation[ear];
    g_autofree char *ear_name = g_strconcat(EAR_NAMES[ear], " ear", NULL);
    Plot *plot = quantity_plot_new(
        g_strdup_printf("Error by %s, %s", by_azimuth ? "azimuth" : "elevation", ear_name),
        by_azimuth ? AZIMUTH_LABEL : ELEVATION_LABEL, quantity_named(keys->by_band));
    set_caption(plot, result, ear_name, 0, true);
    const size_t length = by_azimuth ? grid->azimuth_count : grid->elevation_count;
    g_autofree Station *angles = g_new(Station, length);
    for (size_t i = 0; i < length; i++)
        angles[i] =
            (Station){.x = grid_axis_deg(grid, by_azimuth, i), .metric = {key, reading_place(i)}};
    add_estimates(plot, result, NULL, MARK_LINE, angles, length);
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
    return plots_of(
        subject_plot(result, leading_quantity(result->settings), result_featured_count(result)),
        NULL);
}

Plot *residual_plot(const Result *result)
{
    Plot *plot = plot_new(g_strdup("Residual variance against d, with dimension estimates"),
                          "Dimensions d", "Residual variance");
    g_autofree char *design = design_caption(result);
    plot_set_subtitle(plot, "Training subjects, both ears, %s", design);
    g_autoptr(GPtrArray) methods = embedded_methods(result);
    for (size_t i = 0; i < methods->len; i++) {
        const Choice *method = &((const Method *)methods->pdata[i])->choice;
        const double dimension = result_fit(result, method->name, "dimension_estimate", "");
        g_autofree char *name = isnan(dimension)
                                    ? g_strdup(method->label)
                                    : g_strdup_printf("%s (%.1f)", method->label, dimension);
        const Series *series = NULL;
        for (size_t dim = 0;; dim++) {
            const double residual =
                result_fit(result, method->name, "residual_variance", reading_place(dim));
            if (isnan(residual))
                break;
            if (!series)
                series = plot_add_method(plot, name, MARK_LINE, method->name);
            series_add(series, (double)dim + 1, residual, 0);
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
    Plot *plot = plot_new(g_strdup_printf("Network error, %s", subject), "Training step",
                          "Mean squared error");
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
