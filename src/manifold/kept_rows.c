#include "manifold/kept_rows.h"

#include "base/lists.h"
#include "base/memory.h"

void kept_rows_clear(KeptRows *kept)
{
    g_free(kept->rows);
    g_free(kept->places);
    g_free(kept->remoteness.distances);
    g_array_unref(kept->outliers);
    g_clear_pointer(&kept->neighbours, neighbours_free);
    matrix_clear(&kept->narrowed);
}

/* Lone points can be told only once there are neighbours. */
static bool is_outlier(const KeptRows *kept, size_t point)
{
    const Neighbours *neighbours = kept->neighbours;
    return remoteness_is_extreme(&kept->remoteness, point) ||
           (neighbours &&
            remoteness_is_lone(&kept->remoteness, point,
                               neighbours->lists + point * neighbours->listed, neighbours->listed));
}

static void list_outliers(const KeptRows *kept)
{
    g_array_set_size(kept->outliers, 0);
    for (uint32_t row = 0; row < kept->given.rounded.matrix.rows; row++) {
        if (is_outlier(kept, kept->places[row]))
            g_array_append_val(kept->outliers, row);
    }
}

KeptRows kept_rows_of(DistanceKind metric, const DoublePoints *all)
{
    KeptRows kept = {.metric = metric,
                     .given = *all,
                     .rows = array_new(uint32_t, all->rounded.count),
                     .places = array_new(uint32_t, all->rounded.count),
                     .outliers = indexes_new()};
    kept.given.rounded.rows = kept.rows;
    kept.distinct = kept.given.rounded.count = double_distinct(all, kept.rows, kept.places);
    kept.remoteness = remoteness_of(metric, &kept.given);
    list_outliers(&kept);
    return kept;
}

/* The distances between the kept points, or no matrix if they are all the rows. */
static Matrix kept_table(const Points *points)
{
    if (points->count == points->matrix.rows)
        return (Matrix){0};
    const Matrix table = matrix_new(points->count, points->count);
    for (size_t row = 0; row < table.rows; row++) {
        for (size_t col = 0; col < table.cols; col++)
            matrix_row(table, row)[col] = points_at(points, row)[points_row(points, col)];
    }
    return table;
}

static Neighbours *neighbours_in_table(Matrix table, size_t count, const Work *work, GError **error)
{
    work_begin(work, "neighbours");
    const Points points = points_of(table);
    Neighbours neighbours = {.point_count = table.rows, .listed = MIN(count, table.rows - 1)};
    neighbours.lists =
        distance_nearest(DISTANCE_PRECOMPUTED, &points, NULL, neighbours.listed, work, error);
    return neighbours.lists ? g_memdup2(&neighbours, sizeof neighbours) : NULL;
}

static bool search(KeptRows *kept, const Embedder *embedder, size_t count, const Work *work,
                   GError **error)
{
    g_clear_pointer(&kept->neighbours, neighbours_free);
    matrix_clear(&kept->narrowed);
    const bool is_table = kept->metric == DISTANCE_PRECOMPUTED;
    if (is_table)
        kept->narrowed = kept_table(&kept->given.rounded);
    else
        kept->narrowed = double_narrowed(&kept->given, &kept->has_far_points);
    kept->points = kept->narrowed.data ? kept->narrowed : kept->given.rounded.matrix;
    if (is_table)
        kept->neighbours = neighbours_in_table(kept->points, count, work, error);
    else if (embedder->forgives_missed_neighbours)
        kept->neighbours = neighbours_approximate(kept->points, count, work, error);
    else
        kept->neighbours = neighbours_new(kept->points, count, work, error);
    return kept->neighbours != NULL;
}

/* The point itself, unless it is an outlier with an ordinary neighbour: then the nearest of those.
 * Outliers that are all each other's neighbours are a cluster, and are embedded as one. */
static uint32_t stand_in_for(const KeptRows *kept, uint32_t point)
{
    const Neighbours *neighbours = kept->neighbours;
    for (size_t i = 0; i < neighbours->listed && is_outlier(kept, point); i++) {
        const uint32_t other = ranked_index(neighbours->lists[point * neighbours->listed + i]);
        if (!is_outlier(kept, other))
            return other;
    }
    return point;
}

/* False if there are none to omit. */
static bool omit_outliers(KeptRows *kept)
{
    list_outliers(kept);
    Points *points = &kept->given.rounded;
    g_autofree uint32_t *renumbered = array_new(uint32_t, points->count);
    uint32_t count = 0;
    for (uint32_t point = 0; point < points->count; point++) {
        renumbered[point] = count;
        if (stand_in_for(kept, point) == point)
            kept->rows[count++] = kept->rows[point];
    }
    for (size_t row = 0; row < points->matrix.rows; row++)
        kept->places[row] = renumbered[stand_in_for(kept, kept->places[row])];
    points->count = count;
    return count < kept->distinct;
}

bool kept_rows_find_neighbours(KeptRows *kept, const Embedder *embedder, size_t count,
                               const Work *work, GError **error)
{
    if (!search(kept, embedder, count, work, error))
        return false;
    return !embedder->omits_outliers || !omit_outliers(kept) ||
           search(kept, embedder, count, work, error);
}
