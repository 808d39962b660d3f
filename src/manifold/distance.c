#include "manifold/distance.h"

#include "base/memory.h"
#include "manifold/graph/search.h"

#include <math.h>

enum { ROWS_A_TURN = 64, SQUARE_SIDE = 64 };

/* Beside a table's largest value: what rounding in the file may do to its symmetry. */
static const float TABLE_TOLERANCE = 1e-4F;

/* From the second on, in the order of DistanceKind. */
static const Choice CHOICES[] = {
    {"auto", "auto", "Euclidean, unless the file is a table of distances"},
    {"euclidean", "Euclidean", "The length of the straight line"},
    {"cosine", "cosine", "1 - the cosine of the angle, which ignores each row's size"},
    {"correlation", "correlation", "1 - the correlation, which ignores each row's size and mean"},
    {"precomputed", "precomputed", "The file is a square table of distances"},
};

static const Choice *computed_choice(size_t index)
{
    return index < DISTANCE_PRECOMPUTED ? &CHOICES[index + 1] : NULL;
}

static const Choice *any_choice(size_t index)
{
    return CHOICE_AT(CHOICES, index);
}

const Setting SETTING_DISTANCE_METRIC = {.name = "metric",
                                         .kind = &KIND_CHOICE,
                                         .initial = "euclidean",
                                         .label = "Metric",
                                         .help = "The distance between two spectra",
                                         .help_names_choices = true,
                                         .choice = computed_choice};
const Setting SETTING_POINT_METRIC = {.name = "metric",
                                      .kind = &KIND_CHOICE,
                                      .initial = "auto",
                                      .label = "Metric",
                                      .help = "The distance between two points",
                                      .help_names_choices = true,
                                      .choice = any_choice};

DistanceKind distance_kind_of(Settings settings)
{
    return (DistanceKind)settings_choice(settings, &SETTING_DISTANCE_METRIC);
}

DistanceKind distance_kind_of_points(Settings settings)
{
    const size_t choice = settings_choice(settings, &SETTING_POINT_METRIC);
    return choice == 0 ? DISTANCE_EUCLIDEAN : (DistanceKind)(choice - 1);
}

/* False if the row has no direction. */
static bool set_unit_row(DistanceKind kind, const DoublePoints *points, size_t row, float *out)
{
    const size_t columns = points->rounded.matrix.cols;
    /* Measuring from the first value makes a constant row exactly zero. */
    const double first = kind == DISTANCE_CORRELATION ? double_value(points, row, 0) : 0;
    double mean = 0, squared = 0;
    for (size_t column = 0; column < columns && kind == DISTANCE_CORRELATION; column++)
        mean += (double_value(points, row, column) - first) / (double)columns;
    for (size_t column = 0; column < columns; column++)
        squared += pow(double_value(points, row, column) - first - mean, 2);
    const double scale = squared > 0 ? 1 / sqrt(squared) : 0;
    for (size_t column = 0; column < columns; column++)
        out[column] = (float)(scale * (double_value(points, row, column) - first - mean));
    return squared > 0;
}

DoublePoints distance_prepare(DistanceKind kind, Matrix points, Matrix remainders, Matrix *unit)
{
    const DoublePoints given = {.rounded = points_of(points), .remainders = remainders};
    if (!distance_is_angular(kind))
        return given;
    *unit = matrix_new(points.rows, points.cols);
    for (size_t row = 0; row < points.rows; row++)
        set_unit_row(kind, &given, row, matrix_row(*unit, row));
    return (DoublePoints){.rounded = points_of(*unit)};
}

Matrix distance_unit_rows(DistanceKind kind, Matrix rows)
{
    Matrix unit = {0};
    distance_prepare(kind, rows, (Matrix){0}, &unit);
    return unit;
}

float distance_as_euclidean(DistanceKind kind, float distance)
{
    return distance_is_angular(kind) ? sqrtf(2 * distance) : distance;
}

KERNEL float distance_of_pair(DistanceKind kind, const Points *points, size_t index, size_t other)
{
    if (kind == DISTANCE_PRECOMPUTED)
        return points_at(points, index)[points_row(points, other)];
    const float squared =
        squared_distance(points_at(points, index), points_at(points, other), points->matrix.stride);
    return distance_from_euclidean(kind, sqrtf(squared));
}

void distance_convert_edges(DistanceKind kind, Graph *graph)
{
    for (size_t i = 0; i < graph->edge_count && distance_is_angular(kind); i++)
        graph->edges[i].length = distance_from_euclidean(kind, graph->edges[i].length);
    graph->is_metric &= kind == DISTANCE_EUCLIDEAN;
}

void distance_convert_lists(DistanceKind kind, Ranked *lists, size_t count)
{
    for (size_t i = 0; i < count && distance_is_angular(kind); i++) {
        const float distance = ranked_value(lists[i]) / 2;
        lists[i] = ranked(distance * distance, ranked_index(lists[i]));
    }
}

typedef struct NearestSearch {
    const Points *points, *queries;
    bool skips_own;
    size_t count;
    Ranked *lists;
} NearestSearch;

static void store_list(void *context, size_t query, Ranked *found, size_t count)
{
    const NearestSearch *job = context;
    rank_sort(found, count);
    memcpy(job->lists + query * count, found, count * sizeof *found);
}

static void scan_table_rows(void *context, size_t first, size_t end)
{
    const NearestSearch *job = context;
    const size_t room = 2 * job->count + 1;
    g_autofree Ranked *candidates = g_new(Ranked, room);
    for (size_t query = first; query < end; query++) {
        const float *row = points_at(job->queries, query);
        float cutoff = INFINITY;
        size_t held = 0;
        for (size_t point = 0; point < job->points->count; point++) {
            const float distance = row[points_row(job->points, point)];
            if (distance * distance > cutoff || (job->skips_own && point == query))
                continue;
            candidates[held++] = ranked(distance * distance, point);
            if (held == room) {
                rank_select(candidates, held, job->count);
                cutoff = ranked_value(candidates[job->count]);
                held = job->count;
            }
        }
        rank_sort(candidates, held);
        memcpy(job->lists + query * job->count, candidates, job->count * sizeof *candidates);
    }
}

static bool search_tree(NearestSearch *job, const Work *work, GError **error)
{
    g_autofree uint32_t *labels = job->skips_own ? array_new(uint32_t, job->points->count) : NULL;
    for (uint32_t point = 0; labels && point < job->points->count; point++)
        labels[point] = point;
    g_autoptr(KdTree) tree = kd_tree_new(job->points, work, error);
    const Search search = {.queries = *job->queries,
                           .count = job->count,
                           .point_labels = labels,
                           .query_labels = labels,
                           .found = store_list,
                           .context = job};
    return tree && search_run(tree, &search, work, error);
}

Ranked *distance_nearest(DistanceKind kind, const Points *points, const Points *queries,
                         size_t count, const Work *work, GError **error)
{
    NearestSearch job = {.points = points,
                         .queries = queries ? queries : points,
                         .skips_own = !queries,
                         .count = count};
    g_autofree Ranked *lists = job.lists = array_new(Ranked, job.queries->count * count);
    const bool has_found =
        kind == DISTANCE_PRECOMPUTED
            ? work_for_ranges(work, job.queries->count, ROWS_A_TURN, scan_table_rows, &job, error)
            : search_tree(&job, work, error);
    if (!has_found)
        return NULL;
    distance_convert_lists(kind, lists, job.queries->count * count);
    return g_steal_pointer(&lists);
}

/* A square at a time, so that its mirror image stays in the cache. */
static bool check_symmetry(Matrix table, float tolerance, GError **error)
{
    for (size_t first = 0; first < table.rows; first += SQUARE_SIDE) {
        for (size_t row = first; row < table.rows; row++) {
            for (size_t col = first; col < MIN(first + SQUARE_SIDE, row); col++) {
                if (fabsf(matrix_row(table, row)[col] - matrix_row(table, col)[row]) > tolerance)
                    return fail(error, ERROR_DATA,
                                "the table of distances is not symmetric: points %zu and %zu have "
                                "two different distances",
                                col + 1, row + 1);
            }
        }
    }
    return true;
}

bool distance_check_table(Matrix table, GError **error)
{
    if (table.rows != table.cols)
        return fail(error, ERROR_DATA,
                    "a table of distances has a column for each row, but this has %zu rows and %zu "
                    "columns of numbers; check " NAMING("metric"),
                    table.rows, table.cols);
    float largest = 0;
    for (size_t row = 0; row < table.rows; row++) {
        for (size_t col = 0; col < table.cols; col++)
            largest = MAX(largest, matrix_row(table, row)[col]);
    }
    const float tolerance = TABLE_TOLERANCE * largest;
    for (size_t row = 0; row < table.rows; row++) {
        if (fabsf(matrix_row(table, row)[row]) > tolerance)
            return fail(error, ERROR_DATA,
                        "the distance from point %zu to itself is not 0; if the table holds "
                        "similarities, turn them into distances first",
                        row + 1);
    }
    return distance_check_rows(DISTANCE_PRECOMPUTED, table, error) &&
           check_symmetry(table, tolerance, error);
}

/* A distance of 0 that was worked out as 1 - cos may come out just below it. */
static bool has_negative(const float *row, size_t count)
{
    float least = 0, largest = 0;
#pragma omp simd reduction(min : least) reduction(max : largest)
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, row[i]);
        largest = MAX(largest, row[i]);
    }
    return least < -1e-6F * largest;
}

bool distance_check_rows(DistanceKind kind, Matrix rows, GError **error)
{
    const DoublePoints points = {.rounded = points_of(rows)};
    g_autofree float *unit = g_new(float, rows.cols);
    for (size_t row = 0; row < rows.rows; row++) {
        if (kind == DISTANCE_PRECOMPUTED && has_negative(matrix_row(rows, row), rows.cols))
            return fail(error, ERROR_DATA, "point %zu has a negative distance", row + 1);
        if (distance_is_angular(kind) && !set_unit_row(kind, &points, row, unit))
            return fail(error, ERROR_DATA,
                        "point %zu has no %s distance, since all its values are %s; remove it, or "
                        "change " NAMING("metric"),
                        row + 1, CHOICES[kind + 1].name, kind == DISTANCE_COSINE ? "0" : "equal");
    }
    return true;
}
