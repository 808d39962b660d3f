#include "report/isomap_plots.h"

#include <math.h>

enum { MAX_EDGES_DRAWN = 20000, SHARES_SHOWN = 6, SHARES_NAMED = 3 };

/* In their own colours, the last category's edges would cover all the others. */
static Ink ink_of_row(const Shading *shading, size_t row)
{
    if (shading->categories)
        return INK_GREY;
    return ink_along(INK_RAMP, RAMP_INKS, shading->shades[row]);
}

static Series *add_faults(Plot *plot, bool has_any, const char *name, Symbol symbol)
{
    return plot_add_inked(plot, has_any ? name : NULL, MARK_LINE, symbol, INK_DEFAULT);
}

static void add_edge(const Series *series, const Projection *projection, Edge edge)
{
    if (series->points->len > MAX_EDGES_DRAWN)
        return;
    series_add_row(series, projection, edge.from);
    series_add_row(series, projection, edge.to);
    if (series->mark == MARK_LINE)
        series_add(series, NAN, NAN, 0);
}

void plot_show_graph(Plot *plot, const Projection *projection, const PointSet *set,
                     const Shading *shading, const IsomapSteps *steps)
{
    const EmbeddingResult *isomap = steps->isomap;
    const Edge *edges = isomap->graph->edges;
    Series *by_ink[INK_COUNT] = {0};
    for (size_t i = 0; i < isomap->edges; i += isomap->edges / (MAX_EDGES_DRAWN / 2) + 1) {
        const Ink ink = ink_of_row(shading, edges[i].from);
        if (!by_ink[ink])
            by_ink[ink] = plot_add_underneath(plot, ink);
        add_edge(by_ink[ink], projection, edges[i]);
    }
    const Series *joins = add_faults(plot, isomap->components > 1, "joins", SYMBOL_FORK);
    const Series *shorts =
        add_faults(plot, steps->short_circuits > 0, "short circuits", SYMBOL_CROSS);
    for (size_t i = 0; i < isomap->edges + isomap->components - 1; i++) {
        if (is_short_circuit(set, edges[i]))
            add_edge(shorts, projection, edges[i]);
        else if (i >= isomap->edges)
            add_edge(joins, projection, edges[i]);
    }
}

static Plot *geodesics_plot(const PointSet *set, Matrix table)
{
    Plot *plot = plot_new(g_strdup_printf("Geodesics among %zu of the points", table.rows),
                          "point, in order", "point");
    float longest = 0;
    for (size_t i = 0; i < table.rows * table.cols; i++)
        longest = MAX(longest, matrix_row(table, i / table.cols)[i % table.cols]);
    plot->heat = matrix_copy(table);
    plot->x.min = plot->y.min = 0.5;
    plot->x.max = plot->y.max = (double)table.rows + 0.5;
    plot_set_scale(plot, "geodesic distance", 0, longest);
    plot->scale.unit = set->unit;
    return plot;
}

GPtrArray *mds_plots(const PointSet *set, const IsomapSteps *steps, const GeodesicSample *sample)
{
    Plot *plot = plot_new(g_strdup("The eigenvalues of MDS"), "component", "% of variance");
    const Series *stems = plot_add(plot, NULL, MARK_SEGMENTS, 0),
                 *tips = plot_add(plot, NULL, MARK_SYMBOLS, 0);
    for (size_t dim = 0; dim < SHARES_SHOWN; dim++) {
        g_autofree char *name = g_strdup_printf("%zu", dim + 1);
        axis_add_name(&plot->x, name);
        series_add(stems, (double)dim, 0, 0);
        series_add(stems, (double)dim, 100 * steps->shares[dim], 0);
        series_add(tips, (double)dim, 100 * steps->shares[dim], 0);
        g_autofree char *share = g_strdup_printf("%.1f", 100 * steps->shares[dim]);
        if (dim < SHARES_NAMED)
            plot_add_label(plot, (double)dim, 100 * steps->shares[dim], share);
    }
    return plots_of(geodesics_plot(set, sample->table), plot);
}

char *graph_caption(const IsomapSteps *steps)
{
    const EmbeddingResult *isomap = steps->isomap;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "K = %zu gives %zu edges.", isomap->options.neighbours, isomap->edges);
    if (isomap->components > 1)
        g_string_append_printf(text,
                               " The graph fell into %zu connected components, which were joined "
                               "by their shortest edges.",
                               isomap->components);
    if (steps->short_circuits > 0)
        g_string_append_printf(text, " Short circuits between distant parts: %zu.",
                               steps->short_circuits);
    return g_string_free(text, false);
}

char *route_caption(const IsomapSteps *steps)
{
    const int digits = steps->geodesic < 999 ? 3 : 6; /* or 4000 would read 4e+03 */
    return g_strdup_printf(
        "The distance between the two ends is %.*g in a straight line, and %.*g along %u edges.",
        digits, steps->straight, digits, steps->geodesic, steps->route->len - 1);
}

char *mds_caption(const IsomapSteps *steps)
{
    return g_strdup_printf("Components 1, 2 and 3 have %.1f%%, %.1f%% and %.1f%% of the variance. "
                           "With two, the residual variance is %.4f.",
                           100 * steps->shares[0], 100 * steps->shares[1], 100 * steps->shares[2],
                           steps->isomap->embedding.residual_variance[1]);
}

static Table *edges_table_new(const char *title)
{
    Table *table = table_new("%s", title);
    table->text_columns = 0;
    TABLE_HEADINGS(table, "from", "to", "length");
    return table;
}

static void add_edge_row(Table *table, const PointSet *set, Edge edge)
{
    table_start_row(table);
    table_exact(table, (double)point_table_number(set->table, edge.from));
    table_exact(table, (double)point_table_number(set->table, edge.to));
    table_exact(table, set->unit * edge.length);
}

Table *edges_table(const PointSet *set, const IsomapSteps *steps)
{
    Table *table = edges_table_new("Edges of the graph");
    const Graph *graph = steps->isomap->graph;
    for (size_t i = 0; i < graph->edge_count; i++)
        add_edge_row(table, set, graph->edges[i]);
    return table;
}

Table *route_table(const PointSet *set, const IsomapSteps *steps)
{
    Table *table = edges_table_new("Edges of the geodesic");
    const uint32_t *rows = (const void *)steps->route->data;
    for (size_t i = steps->route->len - 1; i > 0; i--) {
        const float length = distance_of_pair(set->metric, &set->measured, rows[i], rows[i - 1]);
        add_edge_row(table, set, (Edge){rows[i], rows[i - 1], length});
    }
    return table;
}

Table *shares_table(const IsomapSteps *steps)
{
    Table *table = table_new("The components of MDS");
    TABLE_HEADINGS(table, "component", "share", "residual_variance");
    for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++) {
        table_row(table, TONE_PLAIN, "%zu", dim + 1);
        table_figure(table, TONE_PLAIN, 6, steps->shares[dim]);
        table_figure(table, TONE_PLAIN, 6, steps->isomap->embedding.residual_variance[dim]);
    }
    return table;
}
