#include "report/item_plots.h"

#include <math.h>

enum { MOST_THUMBNAILS = 8, NEIGHBOURING_CURVES = 3 };

static double *values_of(const PointTable *table, size_t point)
{
    const RowSource source = scaled_points_source(&table->coordinates);
    double *values = g_new(double, source.cols);
    source.read(source.context, point, values);
    return values;
}

static Plot *thumbnail_of(const PointTable *table, const Shading *classes, size_t point,
                          const char *lead)
{
    const size_t pixels = table->coordinates.points.cols, number = point_table_number(table, point);
    g_autofree double *values = values_of(table, point);
    g_autofree float *shades = g_new(float, pixels);
    for (size_t i = 0; i < pixels; i++)
        shades[i] = (float)values[i];
    char *title =
        classes && classes->categories
            ? g_strdup_printf(
                  "%s%zu: %s", lead, number,
                  (const char *)classes->categories->pdata[(size_t)classes->shades[point]])
            : g_strdup_printf("%s%zu", lead, number);
    return thumbnail_plot(title, shades, item_side(pixels));
}

static void add_curve(const Series *series, const PointTable *table, size_t point,
                      const double *places)
{
    g_autofree double *values = values_of(table, point);
    for (size_t dim = 0; dim < table->coordinates.points.cols; dim++)
        series_add(series, places[dim], values[dim], 0);
    series_add(series, NAN, NAN, 0);
}

/* Whether the headings are numbers that rise, as frequencies do. Otherwise the places count the
 * columns. */
static bool find_places(const PointTable *table, double *places)
{
    const size_t dims = table->coordinates.points.cols;
    bool rise = true;
    for (size_t dim = 0; dim < dims && rise; dim++) {
        const char *heading = table->headings[table->label_count + dim];
        char *end = NULL;
        places[dim] = g_ascii_strtod(heading, &end);
        rise =
            end > heading && isfinite(places[dim]) && (dim == 0 || places[dim] > places[dim - 1]);
    }
    for (size_t dim = 0; dim < dims && !rise; dim++)
        places[dim] = table->places[table->label_count + dim];
    return rise;
}

static Plot *curves_of(const PointTable *table, const Nearest *nearest)
{
    g_autofree double *places = g_new(double, table->coordinates.points.cols);
    Plot *plot = plot_new(g_strdup_printf("Row %zu", point_table_number(table, nearest->row)),
                          find_places(table, places) ? "heading" : "column", "value");
    Series *others = plot_add_inked(plot, "nearest", MARK_LINE, SYMBOL_NONE, INK_GREY),
           *own = plot_add_inked(plot, "this row", MARK_LINE, SYMBOL_NONE, INK_SERIES);
    own->is_strong = true;
    for (size_t i = 0; i < MIN(nearest->count, NEIGHBOURING_CURVES); i++)
        add_curve(others, table, nearest->rows[i], places);
    add_curve(own, table, nearest->row, places);
    return plot;
}

GPtrArray *item_plots(const PointSet *set, const Shading *classes, const Nearest *nearest)
{
    if (set->items == ITEM_CURVE)
        return plots_of(curves_of(set->table, nearest), NULL);
    if (set->items != ITEM_PICTURE)
        return NULL;
    GPtrArray *plots = plots_of(thumbnail_of(set->table, classes, nearest->row, "Row "), NULL);
    for (size_t i = 0; i < MIN(nearest->count, MOST_THUMBNAILS - 1); i++)
        g_ptr_array_add(plots, thumbnail_of(set->table, classes, nearest->rows[i], ""));
    return plots;
}
