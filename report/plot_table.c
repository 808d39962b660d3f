#include "report/plot_table.h"

#include "report/tiles.h"

#include <math.h>

typedef struct PointRows {
    Table *table;
    const Plot *plot;
    bool names_axes; /* the plots' axes differ, so each row says which it has */
} PointRows;

static void add_coordinate(Table *table, const Axis *axis, double value)
{
    if (value > -0.5 && value < (double)axis_name_count(axis) - 0.5)
        table_text(table, TONE_PLAIN, "%s", axis_name(axis, (size_t)lround(value)));
    else
        table_exact(table, axis_reading(axis, value));
}

static void start_row(const PointRows *rows, const char *series, double x, double y)
{
    Table *table = rows->table;
    const Plot *plot = rows->plot;
    table_row(table, TONE_PLAIN, "%s%s%s", plot->title, plot->subtitle ? "; " : "",
              plot->subtitle ? plot->subtitle : "");
    table_text(table, TONE_PLAIN, "%s", series ? series : "");
    const Axis *const axes[] = {&plot->x, &plot->y, &plot->scale};
    for (size_t i = 0; rows->names_axes && i < G_N_ELEMENTS(axes); i++)
        table_text(table, TONE_PLAIN, "%s", axes[i]->label ? axes[i]->label : "");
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

static void add_series(const PointRows *rows, const Series *series, const char *name)
{
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = series_points(series)[i];
        if (isnan(point.y))
            continue;
        start_row(rows, name, point.x, point.y);
        if (series->mark == MARK_DOTS && rows->plot->scale.label) {
            add_coordinate(rows->table, &rows->plot->scale, point.extra);
        } else if (series->mark != MARK_DOTS && point.extra > 0) {
            table_figure(rows->table, TONE_PLAIN, 0, NAN);
            table_exact(rows->table, point.extra);
        }
    }
}

static double cell_middle(const Axis *axis, size_t index, size_t count)
{
    return axis->min + (axis->max - axis->min) * ((double)index + 0.5) / (double)count;
}

static void add_heat(const PointRows *rows)
{
    const Plot *plot = rows->plot;
    for (size_t row = 0; row < plot->heat.rows; row++) {
        for (size_t column = 0; column < plot->heat.cols; column++) {
            const float value = matrix_row(plot->heat, row)[column];
            if (isnan(value))
                continue;
            start_row(rows, NULL, cell_middle(&plot->x, column, plot->heat.cols),
                      cell_middle(&plot->y, row, plot->heat.rows));
            table_exact(rows->table, axis_reading(&plot->scale, value));
        }
    }
}

/* A marked tile has the mark's meaning as its series. */
static void add_tiles(const PointRows *rows)
{
    const Plot *plot = rows->plot;
    for (size_t row = 0; row < axis_name_count(&plot->y); row++) {
        for (size_t column = 0; column < axis_name_count(&plot->x); column++) {
            const Tile tile = plot_tile(plot, column, row);
            if (isnan(tile.value))
                continue;
            start_row(rows, tile.is_marked ? plot->tile_mark : NULL, (double)column, (double)row);
            table_exact(rows->table, tile.value);
        }
    }
}

static bool axes_differ(const GPtrArray *plots)
{
    const Plot *const *each = (const void *)plots->pdata;
    for (size_t i = 1; i < plots->len; i++) {
        if (g_strcmp0(each[i]->x.label, each[0]->x.label) != 0 ||
            g_strcmp0(each[i]->y.label, each[0]->y.label) != 0 ||
            g_strcmp0(each[i]->scale.label, each[0]->scale.label) != 0)
            return true;
    }
    return false;
}

Table *plots_as_table(const GPtrArray *plots)
{
    const Plot *first = plots->pdata[0];
    const char *margin = first->margin_name ? first->margin_name : "margin95";
    const char *const alike[] = {"plot",
                                 "series",
                                 *first->x.label ? first->x.label : "x",
                                 first->y.label,
                                 first->scale.label ? first->scale.label : "colour",
                                 margin};
    const char *const unlike[] = {"plot", "series", "x_axis", "y_axis", "colour_scale",
                                  "x",    "y",      "colour", margin};
    PointRows rows = {.table = table_new("%s", first->title), .names_axes = axes_differ(plots)};
    rows.table->text_columns = rows.names_axes ? 5 : 2;
    if (rows.names_axes)
        table_headings(rows.table, unlike, G_N_ELEMENTS(unlike));
    else
        table_headings(rows.table, alike, G_N_ELEMENTS(alike));
    for (size_t i = 0; i < plots->len; i++) {
        const Plot *plot = rows.plot = plots->pdata[i];
        add_heat(&rows);
        if (plot->tiles)
            add_tiles(&rows);
        for (size_t j = 0; j < plot->series->len; j++)
            add_series(&rows, plot->series->pdata[j], series_name(plots, plot->series->pdata[j]));
    }
    return rows.table;
}
