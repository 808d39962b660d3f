#include "report/plot.h"

#include <math.h>

enum { MARKS_PER_LINE = 5, FULLY_MARKED = 12, MOST_NUMBERS = 11, STAGGERS = 8 };

G_STATIC_ASSERT((int)SYMBOL_NONE == (int)SERIES_INKS);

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

static void axis_clear(Axis *axis)
{
    g_free(axis->label);
    g_clear_pointer(&axis->added_names, g_ptr_array_unref);
}

void plot_free(Plot *plot)
{
    g_free(plot->title);
    g_free(plot->subtitle);
    axis_clear(&plot->x);
    axis_clear(&plot->y);
    axis_clear(&plot->scale);
    g_free(plot->tiles);
    g_free(plot->tile_mark);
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
    *series = (Series){g_strdup(name), mark, (Ink)(INK_SERIES + style % SERIES_INKS),
                       (Symbol)((style + style / SERIES_INKS) % SYMBOL_NONE),
                       g_array_new(false, false, sizeof(PlotPoint))};
    g_ptr_array_add(plot->series, series);
    return series;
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
    if (!axis->added_names)
        axis->added_names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(axis->added_names, g_strdup(name));
    axis->min = -0.5;
    axis->max = axis->added_names->len - 0.5;
}

size_t axis_name_count(const Axis *axis)
{
    if (axis->added_names)
        return axis->added_names->len;
    size_t count = 0;
    while (count < AXIS_MAX_TICKS && axis->names[count])
        count++;
    return count;
}

const char *axis_name(const Axis *axis, size_t index)
{
    return axis->added_names ? axis->added_names->pdata[index] : axis->names[index];
}

bool series_is_marked_at(const Series *series, size_t index)
{
    const size_t count = series->points->len, step = count / MARKS_PER_LINE;
    if (series->symbol == SYMBOL_NONE ||
        (series->mark != MARK_LINE && series->mark != MARK_SYMBOLS))
        return false;
    /* Staggered, so that the symbols of lines that run together do not hide each other. */
    return series->mark == MARK_SYMBOLS || count <= FULLY_MARKED ||
           index % step == (size_t)series->symbol * 3 * step / STAGGERS % step;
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

static double axis_unit(const Axis *axis)
{
    return axis->unit > 0 ? axis->unit : 1;
}

double axis_reading(const Axis *axis, double value)
{
    return axis->origin + axis_unit(axis) * value;
}

static size_t named_ticks(const Axis *axis, size_t wanted, Tick *ticks)
{
    const size_t names = axis_name_count(axis), stride = (names + wanted - 1) / wanted;
    size_t count = 0;
    for (size_t i = 0; i < names; i += stride, count++) {
        ticks[count].value = (double)i;
        g_strlcpy(ticks[count].text, axis_name(axis, i), sizeof ticks->text);
    }
    return count;
}

size_t axis_ticks(const Axis *axis, size_t wanted, Tick *ticks)
{
    if (axis_name_count(axis) > 0)
        return named_ticks(axis, CLAMP(wanted, 1, AXIS_MAX_TICKS), ticks);
    wanted = CLAMP(wanted, 2, MOST_NUMBERS);
    const double low = axis_reading(axis, axis->min), high = axis_reading(axis, axis->max);
    const bool by_ratio = axis->is_log && high > 4 * low;
    const double ratio = by_ratio ? MAX(pow(high / low, 1 / (double)wanted), 1.5) : 0;
    const double step = round_step((high - low) / (double)wanted);
    /* Far from zero, neighbouring ticks differ only in late digits. */
    const double largest = fmax(fabs(low), fabs(high));
    const int digits = largest > 1e4 * step ? (int)fmin(log10(largest / fmin(step, 1)) + 2, 15) : 6;
    double value = by_ratio ? round_step(low) : ceil(low / step - 1e-9) * step;
    size_t count = 0;
    for (; count <= MOST_NUMBERS && value <= high + 1e-9 * step; count++) {
        ticks[count].value = (value - axis->origin) / axis_unit(axis);
        g_snprintf(ticks[count].text, sizeof ticks->text, "%.*g", digits,
                   !by_ratio && fabs(value) < 1e-9 * step ? 0 : value);
        value = by_ratio ? round_step(value * ratio) : value + step;
    }
    return count;
}

static bool labels_fit(const Axis *axis, const Ruler *ruler, const Tick *ticks, size_t count)
{
    double end = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double width = ruler->measure ? ruler->measure(ruler->context, ticks[i].text) : 0;
        double start = axis_share(axis, ticks[i].value) * ruler->length - width / 2;
        start = fmin(start, ruler->length - width);
        if (start < end + ruler->gap - 1e-9)
            return false;
        end = start + width;
    }
    return true;
}

size_t axis_fit_ticks(const Axis *axis, const Ruler *ruler, Tick *ticks)
{
    size_t wanted =
        axis_name_count(axis) ? AXIS_MAX_TICKS : (size_t)(ruler->length / ruler->spacing);
    /* One number alone gives no scale. */
    while (wanted < MOST_NUMBERS && axis_ticks(axis, wanted, ticks) < 2)
        wanted++;
    for (wanted = CLAMP(wanted, 2, AXIS_MAX_TICKS); wanted > 0; wanted--) {
        const size_t count = axis_ticks(axis, wanted, ticks);
        if (labels_fit(axis, ruler, ticks, count))
            return count;
    }
    return 1;
}

char *scale_end_text(const Axis *scale, bool is_high)
{
    if (scale->names[is_high])
        return g_strdup(scale->names[is_high]);
    return g_strdup_printf("%.3g", axis_reading(scale, is_high ? scale->max : scale->min));
}
