#include "tui/probe.h"

#include "report/captions.h"
#include "tui/keys.h"

#include <math.h>

/* Indexed by the criterion's bit, with 0 for a link that none gives. */
static const char *const LINK_NAMES[] = {"nearest", "subjects", "mirror", NULL, "spatial"};

void probe_move(Probe *probe, const FoldEmbedding *embedding, const Camera *camera, int key)
{
    const Projection projection = fold_projection(embedding, camera);
    probe->node =
        cloud_step(&projection, camera, probe->node, (key == PRESS_RIGHT) - (key == PRESS_LEFT),
                   (key == PRESS_UP) - (key == PRESS_DOWN));
}

static unsigned link_kind(const FoldEmbedding *embedding, size_t node, size_t other)
{
    return criterion_between(embedding->fold->grid, node, other);
}

static void add_neighbours(const Probe *probe, const FoldEmbedding *embedding,
                           const Adjacency *graph, const Projection *projection, Plot *plot)
{
    static const Symbol symbols[] = {SYMBOL_WEDGE, SYMBOL_RING, SYMBOL_CROSS, SYMBOL_NONE,
                                     SYMBOL_PLUS};
    Series *series[G_N_ELEMENTS(LINK_NAMES)] = {NULL};
    for (size_t i = graph->starts[probe->node]; i < graph->starts[probe->node + 1]; i++) {
        const unsigned kind = link_kind(embedding, probe->node, graph->arcs[i].to);
        series[kind] = series[kind] ? series[kind]
                                    : plot_add(plot, LINK_NAMES[kind], MARK_SYMBOLS, symbols[kind]);
        series[kind]->ink = INK_DEFAULT;
        series_add_row(series[kind], projection, graph->arcs[i].to);
    }
}

/* The paper's figure 6. */
static void add_same_direction(const Probe *probe, const FoldEmbedding *embedding,
                               const Projection *projection, Plot *plot)
{
    const size_t size = grid_size(embedding->fold->grid);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        Series *series = plot_add(plot, ear == EAR_LEFT ? "left ears" : "right ears", MARK_SYMBOLS,
                                  ear == EAR_LEFT ? SYMBOL_RING : SYMBOL_CROSS);
        series->ink = INK_DEFAULT;
        for (size_t node = ear * size + probe->node % size; node < projection->points.rows;
             node += EAR_COUNT * size)
            series_add_row(series, projection, node);
    }
}

void probe_add_marks(const Probe *probe, const FoldEmbedding *embedding, const Adjacency *graph,
                     const Camera *camera, Plot *plot)
{
    const Projection projection = fold_projection(embedding, camera);
    g_autoptr(GArray) route =
        probe->routes ? routes_trace(probe->routes, (uint32_t)probe->node) : NULL;
    if (route)
        cloud_add_route(plot, &projection, route);
    else if (probe->shows_direction)
        add_same_direction(probe, embedding, &projection, plot);
    else if (graph)
        add_neighbours(probe, embedding, graph, &projection, plot);
    Series *cursor = plot_add(plot, "cursor", MARK_SYMBOLS, SYMBOL_SQUARE);
    cursor->ink = INK_DEFAULT;
    series_add_row(cursor, &projection, probe->node);
}

static void describe_route(const Probe *probe, const FoldEmbedding *embedding, size_t dims,
                           GString *text)
{
    const size_t mark = probe->routes->source;
    const Points spectra = embedding->fold->points;
    const Matrix coordinates = embedding->reduction->embedding.coordinates;
    g_autoptr(GArray) route = routes_trace(probe->routes, (uint32_t)probe->node);
    double embedded = 0;
    for (size_t dim = 0; dim < dims; dim++)
        embedded = hypot(embedded, matrix_row(coordinates, mark)[dim] -
                                       matrix_row(coordinates, probe->node)[dim]);
    g_string_append_printf(
        text,
        " To the mark: geodesic %.0f dB over %u links, straight line %.0f dB, and %.0f dB in the "
        "embedding.",
        probe->routes->lengths[probe->node], route->len - 1,
        sqrtf(squared_distance(points_at(&spectra, mark), points_at(&spectra, probe->node),
                               spectra.matrix.stride)),
        embedded);
}

static void describe_links(const Probe *probe, const FoldEmbedding *embedding,
                           const Adjacency *graph, GString *text)
{
    size_t counts[G_N_ELEMENTS(LINK_NAMES)] = {0};
    for (size_t i = graph->starts[probe->node]; i < graph->starts[probe->node + 1]; i++)
        counts[link_kind(embedding, probe->node, graph->arcs[i].to)]++;
    g_string_append_printf(
        text, " %zu links:", graph->starts[probe->node + 1] - graph->starts[probe->node]);
    for (size_t kind = 0; kind < G_N_ELEMENTS(counts); kind++) {
        if (counts[kind])
            g_string_append_printf(text, " %zu %s,", counts[kind], LINK_NAMES[kind]);
    }
    text->str[text->len - 1] = '.';
}

char *probe_describe(const Probe *probe, const FoldEmbedding *embedding, const Adjacency *graph,
                     size_t dims)
{
    const Cohort *cohort = embedding->fold->split->cohort;
    const FoldPoint point = fold_point(embedding->fold, probe->node);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %s ear, interaural azimuth %g, elevation %g.",
                    cohort_subject(cohort, point.subject)->name, EAR_NAMES[point.ear],
                    grid_leftward_deg(&cohort->grid, point.direction),
                    grid_elevation_deg(&cohort->grid, point.direction));
    if (probe->routes)
        describe_route(probe, embedding, dims, text);
    else if (graph)
        describe_links(probe, embedding, graph, text);
    return g_string_free(text, false);
}
