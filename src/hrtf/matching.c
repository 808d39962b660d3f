#include "hrtf/matching.h"

#include "manifold/graph/search.h"

#include <math.h>

/* Rounded, so that azimuths of 0 and 360 are the same point. */
static Matrix as_points(const Direction *directions, size_t count)
{
    const Matrix points = matrix_new(count, 3);
    for (size_t i = 0; i < count; i++) {
        const double coordinates[] = {directions[i].x, directions[i].y, directions[i].z};
        for (size_t axis = 0; axis < 3; axis++)
            matrix_row(points, i)[axis] = (float)(rint(coordinates[axis] * 0x1p20) / 0x1p20);
    }
    return points;
}

static void store_match(void *context, size_t query, Ranked *found, size_t count)
{
    ((uint32_t *)context)[query] = count ? ranked_index(found[0]) : UNMATCHED;
}

uint32_t *directions_match(const Direction *known, size_t known_count, const Direction *wanted,
                           size_t wanted_count, double tolerance_deg)
{
    const Work alone = {0};
    g_auto(Matrix) known_points = as_points(known, known_count),
                   wanted_points = as_points(wanted, wanted_count);
    const Points points = points_of(known_points);
    g_autoptr(KdTree) tree = kd_tree_new(&points, &alone, NULL);
    g_autofree float *limits = g_new(float, wanted_count);
    for (size_t i = 0; i < wanted_count; i++)
        limits[i] = (float)pow(2 * sin(tolerance_deg * G_PI / 360), 2);
    uint32_t *matches = g_new0(uint32_t, wanted_count);
    search_run(tree,
               &(Search){points_of(wanted_points), 1, NULL, NULL, limits, store_match, matches},
               &alone, NULL);
    return matches;
}
