#include "manifold/placing.h"

#include "base/memory.h"

#include <math.h>

enum { POINTS_A_TURN = 32, CENTRES_TRIED = 16 };

/* A distance this small beside the farthest neighbour's is none. */
static const float ROUNDING = 1e-4F;

bool placing_nearest_edges(DistanceKind metric, const Points *fitted, const Points *fresh,
                           size_t wanted, const Work *work, Adjacency *edges, GError **error)
{
    const size_t each = MIN(wanted, fitted->count);
    g_autofree Ranked *lists = distance_nearest(metric, fitted, fresh, each, work, error);
    if (!lists)
        return false;
    *edges = (Adjacency){.starts = array_new(size_t, fresh->count + 1),
                         .arcs = array_new(Arc, fresh->count * each)};
    for (size_t point = 0; point <= fresh->count; point++)
        edges->starts[point] = point * each;
    for (size_t i = 0; i < fresh->count * each; i++)
        edges->arcs[i] = (Arc){ranked_index(lists[i]), sqrtf(ranked_value(lists[i]))};
    return true;
}

typedef struct PlacingLoop {
    const Embedding *fitted, *placed;
    const Adjacency *edges;
    PlaceFunc *place;
    const void *context;
} PlacingLoop;

static void place_range(void *context, size_t first, size_t end)
{
    const PlacingLoop *loop = context;
    const size_t *starts = loop->edges->starts;
    for (size_t point = first; point < end; point++) {
        const size_t count = starts[point + 1] - starts[point];
        g_autofree Arc *near = g_memdup2(loop->edges->arcs + starts[point], count * sizeof *near);
        arcs_sort(near, count);
        const bool is_repeat = near[0].length <= ROUNDING * near[count - 1].length;
        double position[EMBEDDING_DIMS] = {0};
        if (!is_repeat)
            loop->place(loop->context, near, count, position);
        for (size_t dim = 0; dim < loop->placed->coordinates.cols; dim++) {
            if (is_repeat)
                position[dim] = embedding_coordinate(loop->fitted, near[0].to, dim);
            embedding_set_coordinate(loop->placed, point, dim, position[dim]);
        }
    }
}

bool placing_each(const PlacingJob *job, PlaceFunc *place, const void *context, const Work *work,
                  Embedding *placed, GError **error)
{
    const size_t count = job->fresh.given.rounded.count, dims = job->fitted->coordinates.cols;
    placed->coordinates = matrix_new(count, dims);
    if (job->fitted->remainders.data)
        placed->remainders = matrix_new(count, dims);
    PlacingLoop loop = {job->fitted, placed, job->fresh.edges, place, context};
    return work_for_ranges(work, count, POINTS_A_TURN, place_range, &loop, error);
}

static float nearness(Matrix fitted, Arc a, Arc b)
{
    return 1 / (1 + squared_distance(matrix_row(fitted, a.to), matrix_row(fitted, b.to),
                                     fitted.stride));
}

void placing_start(Matrix fitted, const Arc *near, const float *weights, size_t count, float *start)
{
    size_t centre = 0;
    float most = 0;
    for (size_t i = 0; i < MIN(count, CENTRES_TRIED); i++) {
        float total = 0;
        for (size_t j = 0; j < count; j++)
            total += weights[j] * nearness(fitted, near[i], near[j]);
        if (total > most) {
            most = total;
            centre = i;
        }
    }
    memset(start, 0, fitted.stride * sizeof(float));
    for (size_t i = 0; i < count; i++)
        row_add(start, weights[i] * nearness(fitted, near[centre], near[i]) / most,
                matrix_row(fitted, near[i].to), fitted.stride);
}
