#include "report/lesson_plots.h"

#include <math.h>

enum { MAX_EDGES_DRAWN = 20000 };

static Plot *shaded_cloud(const Lesson *lesson, char *title, const Projection *projection,
                          const Camera *camera)
{
    Plot *plot = cloud_plot(title, projection, camera, lesson->along, false);
    const float last = lesson->along[g_array_index(lesson->route, uint32_t, 0)];
    const float first =
        lesson->along[g_array_index(lesson->route, uint32_t, lesson->route->len - 1)];
    plot_set_scale(plot, lesson->is_toy ? "position" : "Isomap 1", first, last);
    plot->scale.names[0] = "start";
    plot->scale.names[1] = "end";
    return plot;
}

static void add_edges(Plot *plot, const Lesson *lesson, const Projection *projection)
{
    const Graph *graph = lesson->isomap->graph;
    Series *links[RAMP_INKS];
    for (size_t i = 0; i < RAMP_INKS; i++) {
        links[i] = plot_add(plot, NULL, MARK_SEGMENTS, 0);
        links[i]->ink = (Ink)(INK_RAMP + i);
    }
    Series *joins = plot_add(plot, graph->edge_count > lesson->isomap->edges ? "joins" : NULL,
                             MARK_LINE, SYMBOL_TRIANGLE);
    Series *shorts =
        plot_add(plot, lesson->short_circuits ? "short circuits" : NULL, MARK_LINE, SYMBOL_CROSS);
    joins->ink = shorts->ink = INK_DEFAULT;
    for (size_t i = 0; i < graph->edge_count; i++) {
        const Edge edge = graph->edges[i];
        const Series *own = links[ink_along(INK_RAMP, RAMP_INKS,
                                            axis_share(&plot->scale, lesson->along[edge.from])) -
                                  INK_RAMP];
        const Series *series = lesson_is_short_circuit(lesson, edge) ? shorts
                               : i >= lesson->isomap->edges          ? joins
                                                                     : own;
        if (series->points->len > MAX_EDGES_DRAWN ||
            (series == own && i % (graph->edge_count / (MAX_EDGES_DRAWN / 2) + 1)))
            continue;
        series_add_row(series, projection, edge.from);
        series_add_row(series, projection, edge.to);
        if (series != own)
            series_add(series, NAN, NAN, 0);
    }
}

static Plot *embedding_plot(const Lesson *lesson, const char *title, const Unfolding *unfolding)
{
    const Camera camera = camera_flat();
    const Projection projection = projection_new(unfolding->embedding.coordinates, NULL, &camera);
    Plot *plot = shaded_cloud(lesson, g_strdup(title), &projection, &camera);
    plot->keeps_shape = true;
    return plot;
}

GPtrArray *lesson_plots(const Lesson *lesson, LessonStep step, const Camera *camera)
{
    static const char *const titles[] = {"The points", "Each point linked to its nearest",
                                         "A geodesic and the straight line"};
    GPtrArray *plots = plots_new();
    if (step == LESSON_EMBEDDING) {
        g_ptr_array_add(plots, embedding_plot(lesson, "Isomap", lesson->isomap));
        g_ptr_array_add(plots, embedding_plot(lesson, "PCA", lesson->pca));
        return plots;
    }
    const bool is_plain = lesson->points.cols <= 3;
    const Projection projection = projection_new(
        is_plain ? lesson->points : lesson->pca->embedding.coordinates, NULL, camera);
    Plot *plot = shaded_cloud(lesson, g_strdup(titles[step]), &projection, camera);
    if (step == LESSON_GRAPH) {
        g_ptr_array_remove_index(plot->series, 0);

        add_edges(plot, lesson, &projection);
    } else if (step == LESSON_GEODESICS) {
        cloud_add_route(plot, &projection, lesson->route);
    }
    g_ptr_array_add(plots, plot);
    return plots;
}

static void describe_graph(const Lesson *lesson, GString *text)
{
    const size_t pieces = lesson->isomap->components;
    if (pieces > 1)
        g_string_append_printf(
            text, " The graph fell into %zu pieces, which were joined by their shortest links.",
            pieces);
    if (lesson->short_circuits > 0)
        g_string_append_printf(text, " Short circuits between distant parts: %zu.",
                               lesson->short_circuits);
}

char *lesson_caption(const Lesson *lesson, LessonStep step)
{
    GString *text = g_string_new(NULL);
    if (step == LESSON_POINTS)
        g_string_printf(text,
                        "%zu points in %zu dimensions. Isomap sees only the distances between "
                        "them, and not the colour.",
                        lesson->points.rows, lesson->points.cols);
    else if (step == LESSON_GRAPH)
        g_string_printf(text, "K = %zu gives %zu links.", lesson->neighbours,
                        lesson->isomap->edges);
    else if (step == LESSON_GEODESICS)
        g_string_printf(text,
                        "From end to end is %.3g in a straight line, and %.3g along %u links.",
                        lesson->straight, lesson->geodesic, lesson->route->len - 1);
    else if (lesson->is_toy)
        g_string_printf(
            text,
            "Component 1 follows the true position with |r| = %.2f for Isomap and %.2f for PCA.",
            lesson->isomap_r, lesson->pca_r);
    else
        g_string_printf(text,
                        "Residual variance in two dimensions: %.3f of the geodesics for Isomap, "
                        "%.3f of the straight distances for PCA.",
                        lesson->isomap->embedding.residual_variance[1],
                        lesson->pca->embedding.residual_variance[1]);
    if (step != LESSON_POINTS)
        describe_graph(lesson, text);
    return g_string_free(text, false);
}
