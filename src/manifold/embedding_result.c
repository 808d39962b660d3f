#include "manifold/embedding_result.h"

#include "base/lists.h"
#include "base/memory.h"
#include "manifold/graph/join.h"

#include <math.h>

enum { MANY_LANDMARKS = 4096, FEW_LANDMARKS = 16 };

/* The rows that are embedded, each standing for itself and perhaps for others. */
typedef struct KeptRows {
    DoublePoints given;
    uint32_t *rows;   /* of the selected points, rising */
    uint32_t *places; /* for each row, the selected point that stands for it */
    bool *is_outlier; /* for each selected point */
    Matrix narrowed;
    bool has_far_points;
    Neighbours *neighbours;
} KeptRows;

static void selection_clear(KeptRows *selection)
{
    g_free(selection->rows);
    g_free(selection->places);
    g_free(selection->is_outlier);
    g_clear_pointer(&selection->neighbours, neighbours_free);
    matrix_clear(&selection->narrowed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeptRows, selection_clear)

static void embedding_result_clear(void *data)
{
    EmbeddingResult *unfolding = data;
    embedding_clear(&unfolding->embedding);
    g_clear_pointer(&unfolding->layout, layout_free);
    if (unfolding->origin) {
        embedding_result_free(unfolding->origin);
        return;
    }
    g_clear_pointer(&unfolding->graph, graph_free);
    g_free(unfolding->places);
    g_array_unref(unfolding->outliers);
}

void embedding_result_free(EmbeddingResult *unfolding)
{
    g_atomic_rc_box_release_full(unfolding, embedding_result_clear);
}

static void settle_signs(const Embedding *embedding)
{
    const Matrix coordinates = embedding->coordinates, remainders = embedding->remainders;
    float extremes[EMBEDDING_DIMS] = {0};
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < coordinates.cols; dim++) {
            const float value = matrix_row(coordinates, row)[dim];
            extremes[dim] = fabsf(value) > fabsf(extremes[dim]) ? value : extremes[dim];
        }
    }
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < coordinates.cols; dim++)
            matrix_row(coordinates, row)[dim] *= copysignf(1, extremes[dim]);
        for (size_t dim = 0; dim < remainders.cols; dim++)
            matrix_row(remainders, row)[dim] *= copysignf(1, extremes[dim]);
    }
}

static KeptRows select_distinct(const DoublePoints *all)
{
    KeptRows selection = {.given = *all,
                          .rows = array_new(uint32_t, all->rounded.count),
                          .places = array_new(uint32_t, all->rounded.count)};
    selection.given.rounded.rows = selection.rows;
    selection.given.rounded.count = double_distinct(all, selection.rows, selection.places);
    selection.is_outlier = double_outliers(&selection.given);
    return selection;
}

static GArray *outlying_rows(const KeptRows *selection)
{
    GArray *rows = indexes_new();
    for (uint32_t row = 0; row < selection->given.rounded.matrix.rows; row++) {
        if (selection->is_outlier[selection->places[row]])
            g_array_append_val(rows, row);
    }
    return rows;
}

static bool find_neighbours(KeptRows *selection, size_t count, const Work *work, GError **error)
{
    g_clear_pointer(&selection->neighbours, neighbours_free);
    matrix_clear(&selection->narrowed);
    selection->narrowed = double_narrowed(&selection->given, &selection->has_far_points);
    selection->neighbours = neighbours_new(selection->narrowed, count, work, error);
    return selection->neighbours != NULL;
}

/* The point itself, unless it is an outlier with an ordinary neighbour: then the nearest of those.
 * Outliers that are all each other's neighbours are a cluster, and are embedded as one. */
static uint32_t stand_in_for(const KeptRows *selection, uint32_t point)
{
    const Neighbours *neighbours = selection->neighbours;
    for (size_t i = 0; i < neighbours->listed && selection->is_outlier[point]; i++) {
        const uint32_t other = ranked_index(neighbours->lists[point * neighbours->listed + i]);
        if (!selection->is_outlier[other])
            return other;
    }
    return point;
}

/* False if there are none to omit. */
static bool omit_outliers(KeptRows *selection)
{
    Points *selected = &selection->given.rounded;
    g_autofree uint32_t *renumbered = array_new(uint32_t, selected->count);
    uint32_t kept = 0;
    for (uint32_t point = 0; point < selected->count; point++) {
        renumbered[point] = kept;
        if (stand_in_for(selection, point) == point)
            selection->rows[kept++] = selection->rows[point];
    }
    for (size_t row = 0; row < selected->matrix.rows; row++)
        selection->places[row] = renumbered[stand_in_for(selection, selection->places[row])];
    const bool has_omitted = kept < selected->count;
    selected->count = kept;
    return has_omitted;
}

static bool advance(EmbeddingResult *unfolding, size_t iteration, const Work *work, GError **error)
{
    Layout *layout = unfolding->layout;
    if (!layout_advance(layout, iteration - layout->iteration, work, error))
        return false;
    embedding_clear(&unfolding->embedding);
    layout_embedding(layout, &unfolding->embedding);
    return true;
}

static bool embed_on_graph(const Embedder *embedder, const EmbeddingOptions *options,
                           KeptRows *selection, const Work *work, EmbeddingResult *unfolding,
                           GError **error)
{
    const size_t wanted = embedder->neighbour_count(options);
    if (!find_neighbours(selection, wanted, work, error))
        return false;
    if (embedder->omits_outliers && omit_outliers(selection) &&
        !find_neighbours(selection, wanted, work, error))
        return false;
    const Neighbours *neighbours = selection->neighbours;
    const Points points = points_of(selection->narrowed);
    work_begin(work, "graph");
    Graph *graph = unfolding->graph =
        graph_from_picks(neighbours->lists, points.count, neighbours->listed, work, error);
    if (!graph)
        return false;
    g_auto(Components) components = components_of(graph);
    unfolding->edges = graph->edge_count;
    unfolding->components = components.count;
    if (!graph_join(graph, &components, neighbours, &points, work, error))
        return false;
    const size_t pause = embedder_pause(embedder, options->settings);
    const EmbeddingInput input = {
        .points = points,
        .given = selection->given,
        .neighbours = neighbours,
        .graph = graph,
        .join_count = graph->edge_count - unfolding->edges,
        .has_far_points = selection->has_far_points || unfolding->outliers->len > 0,
        .paused = pause ? &unfolding->layout : NULL,
    };
    return embedder->embed(&input, options, work, &unfolding->embedding, error) &&
           (!pause || advance(unfolding, pause, work, error));
}

/* From a row for each of the points that the method was given to one for each of the rows. */
static void spread(const EmbeddingResult *unfolding, Matrix *values)
{
    g_auto(Matrix) selected = matrix_steal(values);
    *values = matrix_new(unfolding->rows, selected.cols);
    for (size_t row = 0; row < values->rows; row++)
        memcpy(matrix_row(*values, row), matrix_row(selected, unfolding->places[row]),
               selected.cols * sizeof(float));
}

/* Gives the graph and the coordinates of the selected points to all the rows. */
static void spread_to_rows(KeptRows *selection, const DoublePoints *all, EmbeddingResult *unfolding)
{
    unfolding->places = g_steal_pointer(&selection->places);
    if (selection->given.rounded.count == unfolding->rows && !selection->has_far_points)
        return;
    spread(unfolding, &unfolding->embedding.coordinates);
    if (unfolding->embedding.remainders.data)
        spread(unfolding, &unfolding->embedding.remainders);
    g_autoptr(Graph) links = unfolding->graph;
    Graph *graph = unfolding->graph = graph_new(unfolding->rows, links->edge_count);
    for (const Edge *edge = links->edges; edge < links->edges + links->edge_count; edge++) {
        const uint32_t from = selection->rows[edge->from], to = selection->rows[edge->to];
        graph_add(graph, from, to, (float)double_distance(all, from, to));
    }
    for (size_t row = 0; row < unfolding->rows; row++) {
        const uint32_t stand_in = selection->rows[unfolding->places[row]];
        if (stand_in != row)
            graph_add(graph, stand_in, row, (float)double_distance(all, stand_in, row));
    }
}

EmbeddingResult *embed_points(const Embedder *embedder, Matrix points, Matrix remainders,
                              const EmbeddingOptions *options, const Work *work, GError **error)
{
    const DoublePoints all = {.rounded = points_of(points), .remainders = remainders};
    g_auto(KeptRows) selection = select_distinct(&all);
    g_autoptr(EmbeddingResult) unfolding = g_atomic_rc_box_new0(EmbeddingResult);
    unfolding->embedder = embedder;
    unfolding->options = *options;
    unfolding->rows = points.rows;
    unfolding->distinct = selection.given.rounded.count;
    unfolding->outliers = outlying_rows(&selection);
    if (!embedder->neighbour_count) {
        const EmbeddingInput input = {.points = all.rounded, .given = all};
        if (!embedder->embed(&input, options, work, &unfolding->embedding, error))
            return NULL;
    } else if (unfolding->distinct == 1) {
        unfolding->graph = graph_new(1, 0);
        unfolding->components = 1;
        unfolding->embedding.coordinates = matrix_new(1, EMBEDDING_DIMS);
    } else if (!embed_on_graph(embedder, options, &selection, work, unfolding, error)) {
        return NULL;
    }
    if (!embedder->keeps_signs)
        settle_signs(&unfolding->embedding);
    if (unfolding->graph)
        spread_to_rows(&selection, &all, unfolding);
    return g_steal_pointer(&unfolding);
}

EmbeddingResult *embed_further(const EmbeddingResult *paused, size_t iteration, const Work *work,
                               GError **error)
{
    if (!paused->layout) /* all its rows are one point */
        return g_atomic_rc_box_acquire((EmbeddingResult *)paused);
    g_autoptr(EmbeddingResult) unfolding = g_atomic_rc_box_new(EmbeddingResult);
    *unfolding = *paused;
    unfolding->origin = g_atomic_rc_box_acquire(paused->origin ? paused->origin : (void *)paused);
    unfolding->embedding = (Embedding){0};
    unfolding->layout = layout_copy(paused->layout);
    if (!advance(unfolding, iteration, work, error))
        return NULL;
    spread(unfolding, &unfolding->embedding.coordinates);
    return g_steal_pointer(&unfolding);
}

size_t embedding_result_bytes(const Embedder *embedder, Matrix points,
                              const EmbeddingOptions *options, size_t threads)
{
    const size_t own = embedder->bytes(options, points.rows, threads);
    if (!embedder->neighbour_count)
        return own;
    const size_t picks = points.rows * MIN(embedder->neighbour_count(options), points.rows);
    return own + matrix_bytes(points) + picks * (sizeof(Ranked) + sizeof(Edge));
}

size_t embedding_result_kept_bytes(const EmbeddingResult *unfolding)
{
    const Layout *layout = unfolding->layout;
    size_t bytes = matrix_bytes(unfolding->embedding.coordinates);
    if (layout)
        bytes += layout->memory_bytes + layout->count * layout->width * sizeof(float);
    /* A layout's plan has the links again. */
    if (unfolding->graph && !unfolding->origin)
        bytes += unfolding->graph->edge_count * sizeof(Edge) * (layout ? 2 : 1);
    return bytes;
}

static bool check_memory(const Embedder *embedder, Matrix points, const EmbeddingOptions *options,
                         size_t threads, GError **error)
{
    const size_t available = memory_available();
    EmbeddingOptions fewer = *options;
    fewer.landmarks = MIN(MANY_LANDMARKS, points.rows / 2);
    while (fewer.landmarks >= FEW_LANDMARKS &&
           embedding_result_bytes(embedder, points, &fewer, threads) > available)
        fewer.landmarks /= 2;
    g_autofree char *what =
        g_strdup_printf("%s of %zu points", embedder->choice.label, points.rows);
    g_autofree char *remedy =
        fewer.landmarks >= FEW_LANDMARKS
            ? g_strdup_printf(NAMING("landmarks") " %zu would fit", fewer.landmarks)
            : g_strdup_printf("try a lower " NAMING("%s") " or fewer points",
                              embedder->settings ? embedder->settings[0]->name
                                                 : SETTING_PICTURE_DIMS.name);
    return memory_require(embedding_result_bytes(embedder, points, options, threads), what, remedy,
                          error);
}

bool embedding_result_check(const Embedder *embedder, Matrix points,
                            const EmbeddingOptions *options, size_t threads, GError **error)
{
    if (embedder->neighbour_count == embedder_k_neighbours && options->neighbours >= points.rows)
        return fail(error, ERROR_USAGE, NAMING("k") " cannot be %zu with %zu points; give fewer",
                    options->neighbours, points.rows);
    if (embedder->check && !embedder->check(options, points.rows, points.cols, error))
        return false;
    return check_memory(embedder, points, options, threads, error);
}
