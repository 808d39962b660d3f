#include "report/plot.h"

#include <math.h>

enum { MARKS_PER_LINE = 5, FULLY_MARKED = 12 };

static void series_free(void *data)
{
    Series *series = data;
    g_free(series->name);
    g_array_unref(series->points);
    g_free(series);
}

Plot *plot_new(char *title, const char *x_label, const char *y_label)
{
    Plot *plot = g_new0(Plot, 1);
    plot->title = title;
    plot->x.label = g_strdup(x_label);
    plot->y.label = g_strdup(y_label);
    plot->series = g_ptr_array_new_with_free_func(series_free);
    return plot;
}

void plot_free(Plot *plot)
{
    g_free(plot->title);
    g_free(plot->x.label);
    g_free(plot->y.label);
    g_free(plot->scale.label);
    g_ptr_array_unref(plot->series);
    matrix_clear(&plot->heat);
    g_free(plot);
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

Series *plot_add(Plot *plot, const char *name, Mark mark, size_t style)
{
    Series *series = g_new(Series, 1);
    *series = (Series){g_strdup(name), mark, (Ink)(INK_SERIES + style % SERIES_INKS),
                       (Symbol)((style + style / SERIES_INKS) % SYMBOL_NONE),
                       g_array_new(false, false, sizeof(PlotPoint))};
    g_ptr_array_add(plot->series, series);
    return series;
}

void plot_set_scale(Plot *plot, const char *label, double min, double max)
{
    g_free(plot->scale.label);
    plot->scale = (Axis){.label = g_strdup(label), .min = min, .max = max > min ? max : min + 1};
}

bool series_is_marked_at(const Series *series, size_t index)
{
    const size_t count = series->points->len, step = count / MARKS_PER_LINE;
    if (series->symbol == SYMBOL_NONE ||
        (series->mark != MARK_LINE && series->mark != MARK_SYMBOLS))
        return false;
    /* Staggered, so that the symbols of lines that run together do not hide each other. */
    return series->mark == MARK_SYMBOLS || count <= FULLY_MARKED ||
           index % step == (size_t)series->symbol * 3 * step / SYMBOL_NONE % step;
}

static double scaled(const Axis *axis, double value)
{
    return axis->is_log ? log(value) : value;
}

double axis_share(const Axis *axis, double value)
{
    return (scaled(axis, value) - scaled(axis, axis->min)) /
           (scaled(axis, axis->max) - scaled(axis, axis->min));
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
            if (isfinite(scaled(axis, value - margin))) {
                low = MIN(low, value - margin);
                high = MAX(high, value + margin);
            }
        }
    }
    low = scaled(axis, isfinite(low) ? low : 1);
    high = scaled(axis, isfinite(high) ? high : 1);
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
    if (plot->keeps_shape) {
        widen(x, (y->max - y->min) * aspect);
        widen(y, (x->max - x->min) / aspect);
    }
}

/* The least of 1, 2, 5, 10, 20... that is not below `value`. */
static double round_step(double value)
{
    const double decade = pow(10, floor(log10(value))), leading = value / decade;
    return decade * (leading <= 1.0001 ? 1 : leading <= 2.0001 ? 2 : leading <= 5.0001 ? 5 : 10);
}

size_t axis_ticks(const Axis *axis, size_t wanted, Tick *ticks)
{
    size_t count = 0;
    for (; count < AXIS_MAX_TICKS && axis->names[count]; count++) {
        ticks[count].value = (double)count;
        g_strlcpy(ticks[count].text, axis->names[count], sizeof ticks->text);
    }
    if (count > 0)
        return count;
    wanted = CLAMP(wanted, 2, AXIS_MAX_TICKS - 1);
    const bool by_ratio = axis->is_log && axis->max > 4 * axis->min;
    const double ratio = by_ratio ? MAX(pow(axis->max / axis->min, 1 / (double)wanted), 1.5) : 0;
    const double step = round_step((axis->max - axis->min) / (double)wanted);
    double value = by_ratio ? round_step(axis->min) : ceil(axis->min / step - 1e-9) * step;
    for (; count < AXIS_MAX_TICKS && value <= axis->max + 1e-9 * step; count++) {
        ticks[count].value = value;
        g_snprintf(ticks[count].text, sizeof ticks->text, "%g",
                   !by_ratio && fabs(value) < 1e-9 * step ? 0 : value);
        value = by_ratio ? round_step(value * ratio) : value + step;
    }
    return count;
}

char *scale_end_text(const Axis *scale, bool is_high)
{
    return scale->names[is_high] ? g_strdup(scale->names[is_high])
                                 : g_strdup_printf("%.3g", is_high ? scale->max : scale->min);
}
