#include "datasets/lesson.h"

#include "datasets/csv/point_file.h"
#include "learn/statistics.h"

#include <math.h>

static const Choice *shape_choice(size_t index)
{
    static const Choice choices[] = {{"swiss-roll", "swiss-roll", NULL},
                                     {"s-curve", "s-curve", NULL},
                                     {"helix", "helix", NULL},
                                     {"file", "file", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_SHAPE = {.name = "shape",
                               .kind = &KIND_CHOICE,
                               .initial = "swiss-roll",
                               .section = "Points",
                               .label = "Shape",
                               .help = "A toy manifold, or your own file",
                               .choice = shape_choice};
const Setting SETTING_FILE = {.name = "file",
                              .kind = &KIND_TEXT,
                              .initial = "",
                              .label = "File",
                              .help = "A CSV of points, a row a point, for the shape called file"};
const Setting SETTING_POINTS = {.name = "points",
                                .kind = &KIND_DOUBLING,
                                .initial = "800",
                                .label = "Points",
                                .help = "Points drawn from the toy manifold",
                                .min = 50,
                                .max = 102400};
const Setting SETTING_NOISE = {.name = "noise",
                               .kind = &KIND_REAL,
                               .initial = "0",
                               .label = "Noise",
                               .help =
                                   "Scatter about the manifold; enough of it makes short circuits",
                               .max = 10,
                               .step = 0.1};
const Setting SETTING_READING = {
    .name = "reading", .kind = &KIND_NUMBER, .initial = "0", .max = G_MAXINT};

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

static bool take_points(Lesson *lesson, Settings settings, GError **error)
{
    lesson->is_toy = settings_choice(settings, &SETTING_SHAPE) != TOY_FILE;
    if (!lesson->is_toy && !*settings_text(settings, &SETTING_FILE))
        return fail(error, ERROR_USAGE, "Type the name of a CSV of points at File.");
    g_autoptr(PointFile) file =
        lesson->is_toy ? NULL
                       : point_file_read(settings_text(settings, &SETTING_FILE), NULL, error);
    if (!lesson->is_toy && !file)
        return false;
    lesson->along =
        g_new0(float, file ? file->points.rows : settings_count(settings, &SETTING_POINTS));
    lesson->scale = file ? file->scale : 1;
    lesson->points = file ? matrix_steal(&file->points)
                          : toy_points(settings_choice(settings, &SETTING_SHAPE),
                                       settings_count(settings, &SETTING_POINTS),
                                       settings_real(settings, &SETTING_NOISE),
                                       settings_count(settings, &SETTING_SEED), lesson->along);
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
    Settings settings = call->settings;
    g_autoptr(Lesson) lesson = g_new0(Lesson, 1);
    if (!take_points(lesson, settings, error))
        return NULL;
    lesson->neighbours =
        MIN((size_t)(settings_count(settings, &SETTING_K) ? settings_count(settings, &SETTING_K)
                                                          : LESSON_DEFAULT_K),
            lesson->points.rows - 1);
    const EmbeddingOptions options = {.neighbours = lesson->neighbours,
                                      .dims = 2,
                                      .landmarks = settings_count(settings, &SETTING_LANDMARKS),
                                      .seed = settings_count(settings, &SETTING_SEED)};
    const Matrix points = lesson->points;
    if (!unfolding_check(&EMBEDDER_ISOMAP, points, &options, pool_thread_count(call->work.pool),
                         error))
        return NULL;
    lesson->isomap = unfold(&EMBEDDER_ISOMAP, points, (Matrix){0}, &options, &call->work, error);
    if (lesson->isomap)
        lesson->pca = unfold(&EMBEDDER_PCA, points, (Matrix){0}, &options, &call->work, error);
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

const Stage STAGE_LESSON = {.phase = "points",
                            .reads = SETTING_LIST(LESSON_SETTINGS, &SETTING_READING),
                            .compute = prepare,
                            .free = (GDestroyNotify)lesson_free};
