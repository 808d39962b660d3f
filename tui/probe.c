#include "tui/probe.h"

#include "report/captions.h"
#include "report/spectrum_plots.h"

#include <math.h>

/* Indexed by the criterion's bit, with 0 for an edge that none gives. */
static const char *const EDGE_NAMES[] = {"nearest", "subjects", "mirror", NULL, "spatial"};

static unsigned edge_kind(const FoldEmbedding *embedding, size_t node, size_t other)
{
    return criterion_between(embedding->fold->grid, node, other);
}

static void add_neighbours(size_t node, const FoldEmbedding *embedding, const Adjacency *graph,
                           const Projection *projection, Plot *plot)
{
    /* None of these marks an axis of the turned view. */
    static const Symbol symbols[] = {SYMBOL_OPEN_DIAMOND, SYMBOL_OPEN_SQUARE, SYMBOL_CROSS,
                                     SYMBOL_NONE, SYMBOL_OPEN_TRIANGLE};
    Series *series[G_N_ELEMENTS(EDGE_NAMES)] = {NULL};
    for (size_t i = graph->starts[node]; i < graph->starts[node + 1]; i++) {
        const unsigned kind = edge_kind(embedding, node, graph->arcs[i].to);
        if (!series[kind])
            series[kind] =
                plot_add_inked(plot, EDGE_NAMES[kind], MARK_SYMBOLS, symbols[kind], INK_DEFAULT);
        series_add_row(series[kind], projection, graph->arcs[i].to);
    }
}

/* The paper's figure 6. */
static void add_same_direction(size_t node, const FoldEmbedding *embedding,
                               const Projection *projection, Plot *plot)
{
    const size_t size = grid_size(embedding->fold->grid);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        Series *series =
            plot_add_inked(plot, ear == EAR_LEFT ? "left ears" : "right ears", MARK_SYMBOLS,
                           ear == EAR_LEFT ? SYMBOL_OPEN_SQUARE : SYMBOL_CROSS, INK_DEFAULT);
        for (size_t row = ear * size + node % size; row < projection->points.rows;
             row += EAR_COUNT * size)
            series_add_row(series, projection, row);
    }
}

void probe_add_marks(const Probe *probe, size_t node, const FoldEmbedding *embedding,
                     const Adjacency *graph, const Camera *camera, Plot *plot)
{
    const Projection projection = fold_projection(embedding, camera);
    g_autoptr(GArray) route = probe->routes ? routes_trace(probe->routes, (uint32_t)node) : NULL;
    if (route)
        cloud_add_route(plot, &projection, route);
    else if (probe->shows_direction)
        add_same_direction(node, embedding, &projection, plot);
    else if (graph)
        add_neighbours(node, embedding, graph, &projection, plot);
}

Plot *probe_spectrum_plot(const Probe *probe, size_t node, const FoldEmbedding *embedding)
{
    const Points *spectra = &embedding->fold->points;
    Plot *plot = spectrum_plot(g_strdup("Spectrum"));
    Series *own =
        plot_add_inked(plot, probe->routes ? "cursor" : NULL, MARK_LINE, SYMBOL_NONE, INK_SERIES);
    spectrum_series_fill(own, points_at(spectra, node), embedding->first_hz, spectra->matrix.cols);
    if (probe->routes)
        spectrum_series_fill(plot_add(plot, "mark", MARK_LINE, 1),
                             points_at(spectra, probe->routes->source), embedding->first_hz,
                             spectra->matrix.cols);
    return plot;
}

static void describe_route(const Probe *probe, size_t node, const FoldEmbedding *embedding,
                           GString *text)
{
    const size_t mark = probe->routes->source;
    const Points spectra = embedding->fold->points;
    const Matrix coordinates = embedding->reduction->embedding.coordinates;
    g_autoptr(GArray) route = routes_trace(probe->routes, (uint32_t)node);
    double embedded = 0;
    for (size_t dim = 0; dim < embedding->dims; dim++)
        embedded = hypot(embedded,
                         matrix_row(coordinates, mark)[dim] - matrix_row(coordinates, node)[dim]);
    g_string_append_printf(
        text,
        " To the mark: geodesic %.0f dB over %u edge%s, Euclidean %.0f dB, and %.0f dB in the "
        "embedding.",
        probe->routes->lengths[node], route->len - 1, plural(route->len - 1),
        sqrtf(squared_distance(points_at(&spectra, mark), points_at(&spectra, node),
                               spectra.matrix.stride)),
        embedded);
}

static void describe_edges(size_t node, const FoldEmbedding *embedding, const Adjacency *graph,
                           GString *text)
{
    size_t counts[G_N_ELEMENTS(EDGE_NAMES)] = {0};
    for (size_t i = graph->starts[node]; i < graph->starts[node + 1]; i++)
        counts[edge_kind(embedding, node, graph->arcs[i].to)]++;
    g_string_append_printf(text,
                           " It has %zu edges:", graph->starts[node + 1] - graph->starts[node]);
    for (size_t kind = 0; kind < G_N_ELEMENTS(counts); kind++) {
        if (counts[kind])
            g_string_append_printf(text, " %zu %s,", counts[kind], EDGE_NAMES[kind]);
    }
    text->str[text->len - 1] = '.';
}

char *probe_describe(const Probe *probe, size_t node, const FoldEmbedding *embedding,
                     const Adjacency *graph)
{
    const Cohort *cohort = embedding->fold->split->cohort;
    const FoldPoint point = fold_point(embedding->fold, node);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %s ear, interaural azimuth %g, elevation %g.",
                    cohort_subject(cohort, point.subject)->name, EAR_NAMES[point.ear],
                    grid_leftward_deg(&cohort->grid, point.direction),
                    grid_elevation_deg(&cohort->grid, point.direction));
    if (probe->routes)
        describe_route(probe, node, embedding, text);
    else if (graph)
        describe_edges(node, embedding, graph, text);
    return g_string_free(text, false);
}
