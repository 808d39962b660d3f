#include "manifold/embedding_result.h"

#include "base/memory.h"
#include "manifold/graph/join.h"
#include "manifold/kept_rows.h"
#include "manifold/placing.h"

#include <cblas.h>
#include <math.h>

static void embedding_result_clear(void *data)
{
    EmbeddingResult *result = data;
    embedding_clear(&result->embedding);
    g_clear_pointer(&result->layout, layout_free);
    if (result->origin) {
        embedding_result_free(result->origin);
        return;
    }
    g_clear_pointer(&result->graph, graph_free);
    g_free(result->places);
    g_free(result->gaps);
    g_array_unref(result->outliers);
}

void embedding_result_free(EmbeddingResult *result)
{
    g_atomic_rc_box_release_full(result, embedding_result_clear);
}

static void negate_column(Matrix matrix, size_t col)
{
    if (matrix.data)
        cblas_sscal((int)matrix.rows, -1, matrix.data + col, (int)matrix.stride);
}

static void negate_row(Matrix matrix, size_t row)
{
    if (row < matrix.rows)
        cblas_sscal((int)matrix.cols, -1, matrix_row(matrix, row), 1);
}

static void settle_signs(const Embedding *embedding)
{
    const Matrix coordinates = embedding->coordinates;
    for (size_t dim = 0; dim < coordinates.cols; dim++) {
        const size_t extreme =
            cblas_isamax((int)coordinates.rows, coordinates.data + dim, (int)coordinates.stride);
        if (matrix_row(coordinates, extreme)[dim] >= 0)
            continue;
        negate_column(coordinates, dim);
        negate_column(embedding->remainders, dim);
        if (embedding->pca) {
            negate_row(embedding->pca->axes.vectors, dim);
            negate_row(embedding->pca->remainders, dim);
        }
    }
}

static bool advance(EmbeddingResult *result, size_t iteration, const Work *work, GError **error)
{
    Layout *layout = result->layout;
    if (!layout_advance(layout, iteration - layout->iteration, work, error))
        return false;
    embedding_clear(&result->embedding);
    layout_embedding(layout, &result->embedding);
    return true;
}

static bool fit(EmbeddingResult *result, const EmbeddingInput *input, const Work *work,
                GError **error)
{
    const Embedder *embedder = result->embedder;
    if (embedder->settle)
        embedder->settle(input, &result->options);
    return embedder->embed(input, &result->options, work, &result->embedding, error);
}

/* Repeated rows and outliers may leave fewer points than K. */
static void lower_k(EmbeddingResult *result, size_t missing)
{
    if (missing == 0 || !embedder_reads(result->embedder, &SETTING_K))
        return;
    result->options.neighbours -= missing;
    embedding_options_note(&result->options, &SETTING_K, (double)result->options.neighbours);
}

static bool build_graph(EmbeddingResult *result, const KeptRows *kept, const Work *work,
                        GError **error)
{
    const Neighbours *neighbours = kept->neighbours;
    const Points points = points_of(kept->points);
    work_begin(work, "graph");
    Graph *graph = result->graph =
        graph_from_picks(neighbours->lists, points.count, neighbours->listed, work, error);
    if (!graph)
        return false;
    g_auto(Components) components = components_of(graph);
    result->edges = graph->edge_count;
    result->components = components.count;
    if (!graph_join(graph, &components, neighbours, &points, work, error))
        return false;
    distance_convert_edges(kept->metric, graph);
    distance_convert_lists(kept->metric, neighbours->lists, points.count * neighbours->listed);
    return true;
}

static bool fit_on_graph(EmbeddingResult *result, KeptRows *kept, const Work *work, GError **error)
{
    const Embedder *embedder = result->embedder;
    const size_t wanted = embedder->neighbour_count(&result->options);
    if (!kept_rows_find_neighbours(kept, embedder, wanted, work, error) ||
        !build_graph(result, kept, work, error))
        return false;
    lower_k(result, wanted - kept->neighbours->listed);
    const size_t pause = embedder_pause(embedder, result->options.settings);
    const EmbeddingInput input = {
        .points = points_of(kept->points),
        .given = kept->given,
        .metric = kept->metric,
        .neighbours = kept->neighbours,
        .graph = result->graph,
        .join_count = result->graph->edge_count - result->edges,
        .has_far_points = kept->has_far_points || kept->outliers->len > 0,
        .paused = pause ? &result->layout : NULL,
    };
    return fit(result, &input, work, error) && (!pause || advance(result, pause, work, error));
}

/* From a row for each of the points that the method was given to one for each of the rows. */
static void spread(const EmbeddingResult *result, Matrix *values)
{
    g_auto(Matrix) kept = matrix_steal(values);
    *values = matrix_new(result->rows, kept.cols);
    for (size_t row = 0; row < values->rows; row++)
        memcpy(matrix_row(*values, row), matrix_row(kept, result->places[row]),
               kept.cols * sizeof(float));
}

static void spread_coordinates(EmbeddingResult *result)
{
    Matrix *coordinates = &result->embedding.coordinates;
    spread(result, coordinates);
    const Rim rim = rim_of(*coordinates);
    for (size_t row = 0; row < result->rows; row++) {
        if (result->gaps[row] > 0)
            rim_set_apart(&rim, result->gaps[row] / result->radius, matrix_row(*coordinates, row),
                          coordinates->cols);
    }
    if (result->embedding.remainders.data)
        spread(result, &result->embedding.remainders);
}

static float length_between(DistanceKind metric, const DoublePoints *all, size_t from, size_t to)
{
    if (metric == DISTANCE_EUCLIDEAN)
        return (float)double_distance(all, from, to);
    return distance_of_pair(metric, &all->rounded, from, to);
}

/* Gives the graph and the coordinates of the kept points to all the rows. */
static void spread_to_rows(EmbeddingResult *result, KeptRows *kept, const DoublePoints *all)
{
    result->places = g_steal_pointer(&kept->places);
    result->gaps = array_new0(float, result->rows);
    if (kept->given.rounded.count == result->rows && !kept->has_far_points)
        return;
    g_autoptr(Graph) of_kept = result->graph;
    Graph *graph = result->graph = graph_new(result->rows, of_kept->edge_count);
    for (const Edge *edge = of_kept->edges; edge < of_kept->edges + of_kept->edge_count; edge++) {
        const uint32_t from = kept->rows[edge->from], to = kept->rows[edge->to];
        graph_add(graph, from, to, length_between(kept->metric, all, from, to));
    }
    for (size_t row = 0; row < result->rows; row++) {
        const uint32_t stand_in = kept->rows[result->places[row]];
        if (stand_in == row)
            continue;
        const float length = length_between(kept->metric, all, stand_in, row);
        graph_add(graph, stand_in, row, length);
        if (double_distance(all, stand_in, row) > 0)
            result->gaps[row] = distance_as_euclidean(kept->metric, length);
    }
    for (size_t i = 0; i < result->embedding.landmark_count; i++)
        result->embedding.landmarks[i] = kept->rows[result->embedding.landmarks[i]];
    spread_coordinates(result);
}

EmbeddingResult *embed_points(const Embedder *embedder, Matrix points, Matrix remainders,
                              const EmbeddingOptions *options, const Work *work, GError **error)
{
    const DistanceKind metric = options->metric;
    g_auto(Matrix) unit_rows = {0};
    const DoublePoints all = distance_prepare(metric, points, remainders, &unit_rows);
    g_auto(KeptRows) kept = kept_rows_of(metric, &all);
    const bool has_units = embedder->keeps_units && !unit_rows.data && options->unit > 0;
    g_autoptr(EmbeddingResult) result = g_atomic_rc_box_new(EmbeddingResult);
    *result = (EmbeddingResult){.embedder = embedder,
                                .options = *options,
                                .asked = options->settings,
                                .unit = has_units ? options->unit : 1,
                                .rows = points.rows,
                                .distinct = kept.distinct,
                                .outliers = g_array_ref(kept.outliers),
                                .radius = kept.remoteness.radius};
    if (!embedder_needs_graph(embedder)) {
        const EmbeddingInput input = {.points = all.rounded, .given = all, .metric = metric};
        if (!fit(result, &input, work, error))
            return NULL;
    } else if (result->distinct == 1) {
        result->graph = graph_new(1, 0);
        result->components = 1;
        result->embedding.coordinates = matrix_new(1, EMBEDDING_DIMS);
    } else if (!fit_on_graph(result, &kept, work, error)) {
        return NULL;
    }
    if (!embedder->keeps_signs)
        settle_signs(&result->embedding);
    if (result->graph)
        spread_to_rows(result, &kept, &all);
    return g_steal_pointer(&result);
}

EmbeddingResult *embed_further(const EmbeddingResult *paused, size_t iteration, const Work *work,
                               GError **error)
{
    if (!paused->layout) /* all its rows are one point */
        return g_atomic_rc_box_acquire((EmbeddingResult *)paused);
    g_autoptr(EmbeddingResult) result = g_atomic_rc_box_new(EmbeddingResult);
    *result = *paused;
    result->origin = g_atomic_rc_box_acquire(paused->origin ? paused->origin : (void *)paused);
    result->embedding = (Embedding){0};
    result->layout = layout_copy(paused->layout);
    if (!advance(result, iteration, work, error))
        return NULL;
    spread_coordinates(result);
    return g_steal_pointer(&result);
}

/* Edges to the nearest of the rows that were embedded themselves. */
static bool find_edges(const EmbeddingResult *result, Matrix points, const Points *fresh,
                       const Work *work, Adjacency *edges, GError **error)
{
    g_autofree uint32_t *rows = array_new(uint32_t, result->rows);
    Points kept = {points, rows, 0};
    for (uint32_t row = 0; row < result->rows; row++) {
        if (result->places[row] == kept.count && result->gaps[row] == 0)
            rows[kept.count++] = row;
    }
    if (!placing_nearest_edges(result->options.metric, &kept, fresh,
                               result->embedder->neighbour_count(&result->options), work, edges,
                               error))
        return false;
    for (size_t arc = 0; arc < edges->starts[fresh->count]; arc++)
        edges->arcs[arc].to = rows[edges->arcs[arc].to];
    return true;
}

/* A weighted mean of its neighbours would hide a new outlier among the ordinary points. */
static void set_new_outliers_apart(const EmbeddingResult *result, const Adjacency *edges,
                                   Matrix placed)
{
    const Rim rim = rim_of(result->embedding.coordinates);
    for (size_t point = 0; point < placed.rows; point++) {
        const float gap =
            distance_as_euclidean(result->options.metric, edges->arcs[edges->starts[point]].length);
        if (outlier_gap_is_wide(gap, result->radius))
            rim_set_apart(&rim, gap / result->radius, matrix_row(placed, point), placed.cols);
    }
}

bool embed_new_points(const EmbeddingResult *result, Matrix points, Matrix remainders,
                      Matrix new_points, Matrix new_remainders, const Work *work, Embedding *placed,
                      GError **error)
{
    const Embedder *embedder = result->embedder;
    const DistanceKind metric = result->options.metric;
    if (new_points.cols != points.cols)
        return fail(error, ERROR_DATA,
                    "the new points have %zu columns of numbers, and the fitted ones %zu",
                    new_points.cols, points.cols);
    if (!distance_check_rows(metric, new_points, error))
        return false;
    if (result->distinct == 1) {
        placed->coordinates = matrix_new(new_points.rows, result->embedding.coordinates.cols);
        return true;
    }
    g_auto(Matrix) unit_rows = {0}, new_unit_rows = {0};
    const DoublePoints all = distance_prepare(metric, points, remainders, &unit_rows);
    const EmbeddingInput input = {
        .points = all.rounded, .given = all, .metric = metric, .graph = result->graph};
    g_auto(Adjacency) edges = {0};
    const NewPoints fresh = {distance_prepare(metric, new_points, new_remainders, &new_unit_rows),
                             &edges};
    if (result->graph &&
        !find_edges(result, all.rounded.matrix, &fresh.given.rounded, work, &edges, error))
        return false;
    if (!embedder_place(embedder, &input, &result->options, &result->embedding, &fresh, work,
                        placed, error))
        return false;
    if (embedder->omits_outliers)
        set_new_outliers_apart(result, &edges, placed->coordinates);
    return true;
}

size_t embedding_result_kept_bytes(const EmbeddingResult *result)
{
    const Layout *layout = result->layout;
    size_t bytes = matrix_bytes(result->embedding.coordinates);
    if (layout)
        bytes += layout->memory_bytes + layout->count * layout->width * sizeof(float);
    /* A layout's plan has the edges again. */
    if (result->graph && !result->origin)
        bytes += result->graph->edge_count * sizeof(Edge) * (layout ? 2 : 1);
    return bytes;
}
