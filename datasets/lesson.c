#include "datasets/lesson.h"

#include "datasets/csv/point_file.h"
#include "datasets/toys.h"
#include "learn/statistics.h"

#include <math.h>

static void lesson_free(Lesson *lesson)
{
    matrix_clear(&lesson->points);
    g_free(lesson->along);
    g_clear_pointer(&lesson->isomap, unfolding_free);
    g_clear_pointer(&lesson->pca, unfolding_free);
    g_clear_pointer(&lesson->route, g_array_unref);
    g_free(lesson);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)

bool lesson_is_short_circuit(const Lesson *lesson, Edge edge)
{
    return lesson->is_toy &&
           fabsf(lesson->along[edge.from] - lesson->along[edge.to]) > 2 * edge.length + 10;
}

static bool take_points(Lesson *lesson, const Settings *settings, GError **error)
{
    lesson->is_toy = settings->shape != TOY_FILE;
    if (!lesson->is_toy && !*settings->file)
        return fail(error, ERROR_USAGE, "Type the name of a CSV of points at File.");
    g_autoptr(PointFile) file =
        lesson->is_toy ? NULL : point_file_read(settings->file, NULL, error);
    if (!lesson->is_toy && !file)
        return false;
    lesson->along = g_new0(float, file ? file->points.rows : (size_t)settings->points);
    lesson->scale = file ? file->scale : 1;
    lesson->points = file ? matrix_steal(&file->points)
                          : toy_points(settings->shape, (size_t)settings->points, settings->noise,
                                       (uint64_t)settings->seed, lesson->along);
    return true;
}

static double first_correlation(const Lesson *lesson, const Unfolding *unfolding)
{
    const Points first = points_of(matrix_cols(unfolding->embedding.coordinates, 0, 1));
    double r = 0;
    correlate_columns(&first, lesson->along, &r);
    return fabs(r);
}

static void find_route(Lesson *lesson)
{
    const Graph *graph = lesson->isomap->graph;
    uint32_t start = 0, end = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        start = lesson->along[i] < lesson->along[start] ? i : start;
        end = lesson->along[i] > lesson->along[end] ? i : end;
    }
    g_auto(Adjacency) adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    g_autoptr(Routes) routes = routes_from(&adjacency, graph->node_count, start);
    lesson->route = routes_trace(routes, end);
    lesson->geodesic = lesson->scale * routes->lengths[end];
    lesson->straight = lesson->scale * sqrtf(squared_distance(matrix_row(lesson->points, start),
                                                              matrix_row(lesson->points, end),
                                                              lesson->points.stride));
}

static void *prepare(const Call *call, size_t *bytes, GError **error)
{
    const Settings *settings = call->settings;
    g_autoptr(Lesson) lesson = g_new0(Lesson, 1);
    if (!take_points(lesson, settings, error))
        return NULL;
    lesson->neighbours =
        MIN((size_t)(settings->k ? settings->k : LESSON_DEFAULT_K), lesson->points.rows - 1);
    const UnfoldingOptions options = {lesson->neighbours, (size_t)settings->landmarks,
                                      (uint64_t)settings->seed};
    if (!unfolding_check_memory(lesson->points, options, pool_thread_count(call->work.pool), error))
        return NULL;
    lesson->isomap = unfold_by_isomap(lesson->points, options, &call->work, error);
    lesson->pca = lesson->isomap ? unfold_by_pca(lesson->points, &call->work, error) : NULL;
    if (!lesson->pca)
        return NULL;
    for (size_t i = 0; i < lesson->points.rows && !lesson->is_toy; i++)
        lesson->along[i] = matrix_row(lesson->isomap->embedding.coordinates, i)[0];
    lesson->isomap_r = first_correlation(lesson, lesson->isomap);
    lesson->pca_r = first_correlation(lesson, lesson->pca);
    const Graph *graph = lesson->isomap->graph;
    for (size_t i = 0; i < graph->edge_count; i++)
        lesson->short_circuits += lesson_is_short_circuit(lesson, graph->edges[i]);
    find_route(lesson);
    *bytes = matrix_bytes(lesson->points) +
             2 * matrix_bytes(lesson->isomap->embedding.coordinates) +
             graph->edge_count * sizeof(Edge);
    return g_steal_pointer(&lesson);
}

const Stage STAGE_LESSON = {"points",
                            FEEDS_LESSON | FEEDS_K | FEEDS_LANDMARKS | FEEDS_SEED | BY_PART,
                            prepare, .free = (GDestroyNotify)lesson_free};
