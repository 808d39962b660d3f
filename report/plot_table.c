#include "report/plot_table.h"

#include <math.h>

static void add_coordinate(Table *table, const Axis *axis, double value)
{
    if (value > -0.5 && value < (double)axis_name_count(axis) - 0.5)
        table_text(table, TONE_PLAIN, "%s", axis_name(axis, (size_t)lround(value)));
    else
        table_exact(table, axis_reading(axis, value));
}

static void start_row(Table *table, const Plot *plot, const char *series, double x, double y)
{
    table_row(table, TONE_PLAIN, "%s%s%s", plot->title, plot->subtitle ? "; " : "",
              plot->subtitle ? plot->subtitle : "");
    table_text(table, TONE_PLAIN, "%s", series ? series : "");
    add_coordinate(table, &plot->x, x);
    add_coordinate(table, &plot->y, y);
}

/* Plots side by side may name their series only once. */
static const char *series_name(const GPtrArray *plots, const Series *series)
{
    for (size_t i = 0; !series->name && i < plots->len; i++) {
        const GPtrArray *others = ((const Plot *)plots->pdata[i])->series;
        for (size_t j = 0; j < others->len; j++) {
            const Series *other = others->pdata[j];
            if (other->name && other->ink == series->ink && other->mark == series->mark)
                return other->name;
        }
    }
    return series->name;
}

static void add_series(Table *table, const Plot *plot, const Series *series, const char *name)
{
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = series_points(series)[i];
        if (isnan(point.y))
            continue;
        start_row(table, plot, name, point.x, point.y);
        if (series->mark == MARK_DOTS && plot->scale.label) {
            add_coordinate(table, &plot->scale, point.extra);
        } else if (series->mark != MARK_DOTS && point.extra > 0) {
            table_figure(table, TONE_PLAIN, 0, NAN);
            table_exact(table, point.extra);
        }
    }
}

static double cell_middle(const Axis *axis, size_t index, size_t count)
{
    return axis->min + (axis->max - axis->min) * ((double)index + 0.5) / (double)count;
}

static void add_heat(Table *table, const Plot *plot)
{
    for (size_t row = 0; row < plot->heat.rows; row++) {
        for (size_t column = 0; column < plot->heat.cols; column++) {
            start_row(table, plot, NULL, cell_middle(&plot->x, column, plot->heat.cols),
                      cell_middle(&plot->y, row, plot->heat.rows));
            table_exact(table, matrix_row(plot->heat, row)[column]);
        }
    }
}

Table *plots_as_table(const GPtrArray *plots)
{
    const Plot *first = plots->pdata[0];
    const char *const headings[] = {"plot",
                                    "series",
                                    first->x.label,
                                    first->y.label,
                                    first->scale.label ? first->scale.label : "",
                                    "margin95"};
    Table *table = table_new("%s", first->title);
    table->text_columns = 2;
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < plots->len; i++) {
        const Plot *plot = plots->pdata[i];
        if (plot->heat.data)
            add_heat(table, plot);
        for (size_t j = 0; j < plot->series->len; j++)
            add_series(table, plot, plot->series->pdata[j],
                       series_name(plots, plot->series->pdata[j]));
    }
    return table;
}
