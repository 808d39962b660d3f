#include "manifold/outliers.h"

#include "base/memory.h"

#include <math.h>

enum { MIDDLE_CANDIDATES = 64, MOST_COMPANIONS = 8 };

static const double ORDINARY_SHARE = 0.9;

/* In radii. */
static const double EXTREME = 10, OUTSIDE = 3, WIDE_GAP = 2;

/* The middle is the one of a few points that is nearest to all the others. */
static void measure_in_table(const Points *points, double *distances)
{
    const size_t candidates = MIN(points->count, MIDDLE_CANDIDATES);
    size_t middle = 0;
    double least = INFINITY;
    for (size_t i = 0; i < candidates; i++) {
        const size_t candidate = i * points->count / candidates;
        double sum = 0;
        for (size_t other = 0; other < points->count; other++)
            sum += distance_of_pair(DISTANCE_PRECOMPUTED, points, candidate, other);
        if (sum < least) {
            least = sum;
            middle = candidate;
        }
    }
    for (size_t i = 0; i < points->count; i++)
        distances[i] = distance_of_pair(DISTANCE_PRECOMPUTED, points, middle, i);
}

Remoteness remoteness_of(DistanceKind metric, const DoublePoints *points)
{
    const size_t count = points->rounded.count;
    double *distances = array_new(double, count);
    if (metric == DISTANCE_PRECOMPUTED)
        measure_in_table(&points->rounded, distances);
    else
        double_distances_from_middle(points, distances);
    g_autofree Ranked *ranks = array_new(Ranked, count);
    for (size_t i = 0; i < count; i++)
        ranks[i] = ranked((float)distances[i], i);
    const size_t last_ordinary = (size_t)(ORDINARY_SHARE * (double)(count - 1));
    rank_select(ranks, count, last_ordinary);
    return (Remoteness){distances, ranked_value(ranks[last_ordinary])};
}

static bool is_beyond(const Remoteness *remoteness, size_t point, double radii)
{
    return remoteness->radius > 0 && remoteness->distances[point] > radii * remoteness->radius;
}

bool remoteness_is_extreme(const Remoteness *remoteness, size_t point)
{
    return is_beyond(remoteness, point, EXTREME);
}

bool outlier_gap_is_wide(double gap, double radius)
{
    return radius > 0 && gap > WIDE_GAP * radius;
}

bool remoteness_is_lone(const Remoteness *remoteness, size_t point, const Ranked *near,
                        size_t count)
{
    if (!is_beyond(remoteness, point, OUTSIDE))
        return false;
    for (size_t i = 0; i < MIN(count, MOST_COMPANIONS + 1); i++) {
        if (!is_beyond(remoteness, ranked_index(near[i]), OUTSIDE))
            return outlier_gap_is_wide(sqrtf(ranked_value(near[i])), remoteness->radius);
    }
    return false;
}

static double offset_from(const Rim *rim, const float *position, size_t dims, size_t dim)
{
    return dim < dims ? position[dim] - rim->centre[dim] : 0;
}

Rim rim_of(Matrix coordinates)
{
    Rim rim = {0};
    for (size_t dim = 0; dim < MIN(coordinates.cols, 2); dim++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t row = 0; row < coordinates.rows; row++) {
            low = MIN(low, matrix_row(coordinates, row)[dim]);
            high = MAX(high, matrix_row(coordinates, row)[dim]);
        }
        rim.centre[dim] = ((double)low + high) / 2;
    }
    for (size_t row = 0; row < coordinates.rows; row++) {
        const float *position = matrix_row(coordinates, row);
        rim.radius = fmax(rim.radius, hypot(offset_from(&rim, position, coordinates.cols, 0),
                                            offset_from(&rim, position, coordinates.cols, 1)));
    }
    rim.radius = rim.radius > 0 ? rim.radius : 1;
    return rim;
}

void rim_set_apart(const Rim *rim, double gap_in_radii, float *position, size_t dims)
{
    const double angle =
        atan2(offset_from(rim, position, dims, 1), offset_from(rim, position, dims, 0));
    const double reach = rim->radius * (2 - 0.6 / log2(2 + gap_in_radii));
    position[0] = (float)(rim->centre[0] + reach * cos(angle));
    if (dims > 1)
        position[1] = (float)(rim->centre[1] + reach * sin(angle));
}
