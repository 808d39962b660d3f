#include "report/plot.h"

#include <math.h>

enum { FULLY_MARKED = 12, STAGGERS = 8 };

/* A logarithmic axis that spans less has no room for evenly spaced round numbers. */
static const double LEAST_LOG_RATIO = 5;

G_STATIC_ASSERT((int)SYMBOL_NONE == (int)SERIES_INKS);

static void series_free(void *data)
{
    Series *series = data;
    g_free(series->name);
    g_array_unref(series->points);
    g_free(series);
}

static void label_clear(void *label)
{
    g_free(((PlotLabel *)label)->text);
}

Plot *plot_new(char *title, const char *x_label, const char *y_label)
{
    Plot *plot = g_atomic_rc_box_new0(Plot);
    plot->title = title;
    plot->x.label = g_strdup(x_label);
    plot->y.label = g_strdup(y_label);
    plot->series = g_ptr_array_new_with_free_func(series_free);
    plot->labels = g_array_new(false, false, sizeof(PlotLabel));
    g_array_set_clear_func(plot->labels, label_clear);
    return plot;
}

static void axis_clear(Axis *axis)
{
    g_free(axis->label);
    g_clear_pointer(&axis->names, g_ptr_array_unref);
}

static void plot_clear(void *data)
{
    Plot *plot = data;
    g_free(plot->title);
    g_free(plot->subtitle);
    axis_clear(&plot->x);
    axis_clear(&plot->y);
    axis_clear(&plot->scale);
    g_free(plot->tiles);
    g_free(plot->tile_mark);
    g_ptr_array_unref(plot->series);
    g_array_unref(plot->labels);
    matrix_clear(&plot->heat);
}

Plot *plot_ref(const Plot *plot)
{
    return g_atomic_rc_box_acquire((void *)plot);
}

void plot_free(Plot *plot)
{
    g_atomic_rc_box_release_full(plot, plot_clear);
}

Plot *thumbnail_plot(char *title, const float *values, size_t side)
{
    Plot *plot = plot_new(title, "column", "row");
    plot->hides_axes = plot->keeps_shape = plot->is_grey = true;
    plot->x.max = plot->y.max = (double)side;
    plot->heat = matrix_new(side, side);
    float low = values[0], high = values[0];
    for (size_t i = 0; i < side * side; i++) {
        matrix_row(plot->heat, side - 1 - i / side)[i % side] = values[i];
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    plot_set_scale(plot, NULL, low, high);
    return plot;
}

GPtrArray *plots_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)plot_free);
}

GPtrArray *plots_of(Plot *first, Plot *second)
{
    GPtrArray *plots = plots_new();
    g_ptr_array_add(plots, first);
    if (second)
        g_ptr_array_add(plots, second);
    return plots;
}

void plot_set_subtitle(Plot *plot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *subtitle = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(plot->subtitle);
    plot->subtitle = subtitle;
}

Series *plot_add(Plot *plot, const char *name, Mark mark, size_t style)
{
    Series *series = g_new(Series, 1);
    *series = (Series){.name = g_strdup(name),
                       .mark = mark,
                       .style = style,
                       .ink = (Ink)(INK_SERIES + style % SERIES_INKS),
                       .symbol = (Symbol)((style + style / SERIES_INKS) % SYMBOL_NONE),
                       .points = g_array_new(false, false, sizeof(PlotPoint))};
    g_ptr_array_add(plot->series, series);
    return series;
}

Series *plot_add_inked(Plot *plot, const char *name, Mark mark, Symbol symbol, Ink ink)
{
    Series *series = plot_add(plot, name, mark, symbol);
    series->symbol = symbol;
    series->ink = ink;
    return series;
}

Series *plot_add_underneath(Plot *plot, Ink ink)
{
    Series *segments = plot_add_inked(plot, NULL, MARK_SEGMENTS, SYMBOL_DISC, ink);
    g_ptr_array_insert(plot->series, 0,
                       g_ptr_array_steal_index(plot->series, plot->series->len - 1));
    return segments;
}

void plot_add_label(Plot *plot, double x, double y, const char *text)
{
    const PlotLabel label = {(float)x, (float)y, g_strdup(text)};
    g_array_append_val(plot->labels, label);
}

void plot_set_scale(Plot *plot, const char *label, double min, double max)
{
    axis_clear(&plot->scale);
    plot->has_categories = false;
    plot->scale = (Axis){.label = g_strdup(label), .min = min, .max = max > min ? max : min + 1};
}

void plot_set_categories(Plot *plot, const char *label, const char *const *names, size_t count)
{
    plot_set_scale(plot, label, 0, 1);
    plot->has_categories = true;
    for (size_t i = 0; i < MIN(count, SERIES_INKS + 1); i++)
        axis_add_name(&plot->scale, i < SERIES_INKS ? names[i] : "other");
}

size_t category_of(PlotPoint dot)
{
    return dot.extra >= 0 && dot.extra < SERIES_INKS ? (size_t)dot.extra : SERIES_INKS;
}

Ink category_ink(size_t category)
{
    return category < SERIES_INKS ? (Ink)(INK_SERIES + category) : INK_GREY;
}

Symbol category_symbol(size_t category)
{
    return (Symbol)MIN(category, SYMBOL_NONE);
}

void axis_add_name(Axis *axis, const char *name)
{
    if (!axis->names)
        axis->names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(axis->names, g_strdup(name));
    axis->min = -0.5;
    axis->max = axis->names->len - 0.5;
}

size_t axis_name_count(const Axis *axis)
{
    return axis->names ? axis->names->len : 0;
}

const char *axis_name(const Axis *axis, size_t index)
{
    return axis->names->pdata[index];
}

bool series_is_marked_at(const Series *series, size_t index, size_t most)
{
    const size_t count = series->points->len, step = count / most;
    if (series->symbol == SYMBOL_NONE ||
        (series->mark != MARK_LINE && series->mark != MARK_SYMBOLS))
        return false;
    if (series->mark == MARK_SYMBOLS || count <= FULLY_MARKED)
        return true;
    /* Staggered, so that the symbols of lines that run together do not hide each other. */
    return index % step == ((size_t)series->symbol * 6 + 1) * step / 2 / STAGGERS % step;
}

GPtrArray *plot_layers(const Plot *plot)
{
    GPtrArray *layers = g_ptr_array_new();
    for (int is_strong = 0; is_strong <= 1; is_strong++) {
        for (size_t i = 0; i < plot->series->len; i++) {
            if (((const Series *)plot->series->pdata[i])->is_strong == is_strong)
                g_ptr_array_add(layers, plot->series->pdata[i]);
        }
    }
    return layers;
}

double axis_scaled(const Axis *axis, double value)
{
    return axis->is_log ? log(value) : value;
}

double axis_share(const Axis *axis, double value)
{
    return (axis_scaled(axis, value) - axis_scaled(axis, axis->min)) /
           (axis_scaled(axis, axis->max) - axis_scaled(axis, axis->min));
}

static void fit_axis(const Plot *plot, bool is_vertical, Axis *axis)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        for (size_t j = 0; j < series->points->len; j++) {
            const PlotPoint point = series_points(series)[j];
            const double value = is_vertical ? point.y : point.x;
            const double margin =
                is_vertical && series->mark != MARK_DOTS && point.extra > 0 ? point.extra : 0;
            if (isfinite(axis_scaled(axis, value - margin))) {
                low = MIN(low, value - margin);
                high = MAX(high, value + margin);
            }
        }
    }
    low = axis_scaled(axis, isfinite(low) ? low : 1);
    high = axis_scaled(axis, isfinite(high) ? high : 1);
    const double pad = high > low ? 0.03 * (high - low) : 0.5 + 1e-3 * fabs(high);
    axis->min = axis->is_log ? exp(low - pad) : low - pad;
    axis->max = axis->is_log ? exp(high + pad) : high + pad;
}

static void widen(Axis *axis, double span)
{
    const double extra = MAX(span - (axis->max - axis->min), 0) / 2;
    axis->min -= extra;
    axis->max += extra;
}

void plot_frame(const Plot *plot, double aspect, Axis *x, Axis *y)
{
    *x = plot->x;
    *y = plot->y;
    if (x->min == x->max)
        fit_axis(plot, false, x);
    if (y->min == y->max)
        fit_axis(plot, true, y);
    x->is_log &= x->max >= LEAST_LOG_RATIO * x->min;
    y->is_log &= y->max >= LEAST_LOG_RATIO * y->min;
    if (plot->keeps_shape) {
        widen(x, (y->max - y->min) * aspect);
        widen(y, (x->max - x->min) / aspect);
    }
}

double axis_reading(const Axis *axis, double value)
{
    return axis->origin + (axis->unit != 0 ? axis->unit : 1) * value;
}

double plot_heat_at(const Plot *plot, double x, double y)
{
    const double across = axis_share(&plot->x, x), up = axis_share(&plot->y, y);
    if (!(across >= 0 && across < 1 && up >= 0 && up < 1))
        return NAN;
    return matrix_row(
        plot->heat,
        (size_t)(up * (double)plot->heat.rows))[(size_t)(across * (double)plot->heat.cols)];
}
