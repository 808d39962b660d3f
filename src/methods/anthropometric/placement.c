/* A new point gets the edges to training points that it would have had in the graph. Those of
 * criterion 3 stay within its own subject, so they place nothing. */
#include "methods/anthropometric/placement.h"

#include "base/memory.h"

#include <math.h>

typedef struct Joining {
    const Grid *grid;
    Points training, fresh; /* as the metric needs them */
    DistanceKind metric;
    unsigned criteria;
    bool has_equal_lengths;
    size_t given;          /* edges that the criteria give each point */
    size_t kept, added;    /* the shortest of those, and the nearest other points */
    const Ranked *nearest; /* [point][given + added], if any are added */
    Adjacency edges;
} Joining;

static int by_length(const void *a, const void *b)
{
    const Arc *first = a, *second = b;
    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return first->to < second->to ? -1 : 1;
}

static Arc arc_to(const Joining *job, size_t point, size_t node)
{
    const float squared = squared_distance(
        points_at(&job->fresh, point), points_at(&job->training, node), job->fresh.matrix.stride);
    return (Arc){.to = (uint32_t)node,
                 .length = distance_from_euclidean(job->metric, sqrtf(squared))};
}

/* It goes through the subjects before the directions, since they share their training points. */
static void join_point(void *context, size_t index)
{
    const Joining *job = context;
    const size_t size = grid_size(job->grid), each = points_per_subject(job->grid),
                 subjects = job->fresh.count / each, same = index / subjects,
                 point = index % subjects * each + same,
                 mirrored = (1 - same / size) * size + grid_mirror(job->grid, same % size);
    const bool joins_same = job->criteria & CRITERION_SUBJECTS,
               joins_mirrored = job->criteria & CRITERION_MIRROR;
    g_autofree Arc *arcs = g_new(Arc, job->given + job->added);
    size_t count = 0;
    for (size_t first = 0; first < job->training.count; first += each) {
        if (joins_same)
            arcs[count++] = arc_to(job, point, first + same);
        if (joins_mirrored)
            arcs[count++] = arc_to(job, point, first + mirrored);
    }
    qsort(arcs, count, sizeof *arcs, by_length);
    count = job->kept;
    for (size_t i = point * (job->given + job->added); count < job->kept + job->added; i++) {
        const size_t node = ranked_index(job->nearest[i]);
        if (!(joins_same && node % each == same) && !(joins_mirrored && node % each == mirrored))
            arcs[count++] = arc_to(job, point, node);
    }
    for (size_t i = 0; job->has_equal_lengths && i < count; i++)
        arcs[i].length = 1;
    memcpy(job->edges.arcs + job->edges.starts[point], arcs, count * sizeof *arcs);
}

/* Sets how many edges of each kind a point gets. */
static void count_edges(Joining *job, Settings settings, size_t subjects)
{
    const size_t k = neighbour_count(settings, subjects),
                 degree = criteria_degree(job->criteria, subjects);
    const bool is_auto = settings_is_default(settings, &SETTING_K);
    job->given = subjects * (size_t)__builtin_popcount(job->criteria &
                                                       (CRITERION_SUBJECTS | CRITERION_MIRROR));
    job->kept = MIN(job->given, k);
    if (job->given == 0)
        job->added = k;
    else if (!is_auto && k > degree)
        job->added = k - degree;
    job->added = MIN(job->added, job->training.count - job->given);
}

static bool join_points(const Call *call, const Points *fresh, Adjacency *edges, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    const Points training = fold ? metric_points(call, fold, error) : (Points){0};
    if (training.count == 0)
        return false;
    Joining job = {.grid = fold->grid,
                   .training = training,
                   .fresh = *fresh,
                   .metric = distance_kind_of(call->settings),
                   .criteria = criteria_of(call->settings),
                   .has_equal_lengths = !settings_is_default(call->settings, &SETTING_LENGTHS)};
    count_edges(&job, call->settings, fold->split->training_count);
    g_autofree Ranked *nearest = NULL;
    if (job.added > 0) {
        job.nearest = nearest = distance_nearest(job.metric, &training, fresh,
                                                 job.given + job.added, &call->work, error);
        if (!nearest)
            return false;
    }
    job.edges = *edges = (Adjacency){.starts = array_new(size_t, fresh->count + 1),
                                     .arcs = array_new(Arc, fresh->count * (job.kept + job.added))};
    for (size_t i = 0; i <= fresh->count; i++)
        edges->starts[i] = i * (job.kept + job.added);
    return work_for(&call->work, fresh->count, join_point, &job, error);
}

bool place_points(const Call *call, Matrix points_db, Embedding *placed, GError **error)
{
    const DistanceKind metric = metric_in_hand(call->settings);
    g_auto(Matrix) unit =
        distance_is_angular(metric) ? distance_unit_rows(metric, points_db) : (Matrix){0};
    g_auto(Adjacency) edges = {0};
    NewPoints fresh = {.given = {.rounded = points_of(unit.data ? unit : points_db)}};
    if (embedder_needs_graph(embedder_in_hand(call->settings))) {
        if (!join_points(call, &fresh.given.rounded, &edges, error))
            return false;
        fresh.edges = &edges;
    }
    return reduction_place(call, &fresh, placed, error);
}
