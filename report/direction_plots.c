#include "report/direction_plots.h"

#include <math.h>

/* Round the outermost dots, so that they are drawn whole. */
enum { MARGIN_DEG = 5 };

static void add_direction(const Series *series, Direction direction, double value)
{
    series_add(series, -remainder(direction_azimuth_deg(direction), 360),
               direction_elevation_deg(direction), value);
}

Plot *direction_map_plot(char *title, const Direction *directions, const float *values,
                         size_t count, const char *scale_label)
{
    Plot *plot = plot_new(title, "Azimuth (°, + left)", "Elevation (°)");
    plot->x = (Axis){.label = plot->x.label,
                     .min = -180 - MARGIN_DEG,
                     .max = 180 + MARGIN_DEG,
                     .unit = -1,
                     .is_angle = true};
    plot->y = (Axis){
        .label = plot->y.label, .min = -MARGIN_DEG, .max = 90 + MARGIN_DEG, .is_angle = true};
    const Series *dots = plot_add(plot, NULL, MARK_DOTS, 0);
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        plot->y.min = fmin(plot->y.min, direction_elevation_deg(directions[i]) - MARGIN_DEG);
        if (!isfinite(values[i]))
            continue;
        add_direction(dots, directions[i], values[i]);
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    plot_set_scale(plot, scale_label, isfinite(low) ? low : 0, high);
    return plot;
}

void direction_map_mark(Plot *plot, const char *name, Symbol symbol, Direction direction)
{
    Series *marks = plot->series->pdata[plot->series->len - 1];
    if (marks->mark != MARK_SYMBOLS || g_strcmp0(marks->name, name) != 0)
        marks = plot_add_inked(plot, name, MARK_SYMBOLS, symbol, INK_DEFAULT);
    add_direction(marks, direction, 0);
    marks->is_strong = marks->points->len == 1;
}
