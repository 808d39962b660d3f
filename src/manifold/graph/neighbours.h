/* Every point's nearest others, searched once and then read for any subset of the points. What a
 * subset gets does not depend on the points outside it. */
#pragma once

#include "manifold/graph/search.h"

typedef struct Neighbours {
    KdTree *tree; /* NULL if the lists came from a table of distances */
    size_t point_count;
    size_t listed; /* for each point */
    Ranked *lists; /* [point][listed], by rising squared distance */
} Neighbours;

/* Lists `count` for each row of `points`, or all the others if they are fewer. The matrix must
 * outlive the result. */
Neighbours *neighbours_new(Matrix points, size_t count, const Work *work, GError **error);

/* The same, except that among many points of many dimensions it misses about 2 in 100, and lists
 * the next nearest instead. That is about twice as fast. */
Neighbours *neighbours_approximate(Matrix points, size_t count, const Work *work, GError **error);

enum { APPROXIMATE_FROM_POINTS = 20000 };

void neighbours_free(Neighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighbours, neighbours_free)

size_t neighbours_bytes(const Neighbours *neighbours);

/* For each row of the matrix, its index in `subset` or LABEL_HIDDEN. Free with g_free. */
uint32_t *neighbours_subset_indexes(const Neighbours *neighbours, const Points *subset);

/* [point of the subset][count]: its nearest others in the subset, nearest first. The subset's rows
 * rise, and it has more than `count` points. Free with g_free. */
Ranked *neighbours_within(const Neighbours *neighbours, const Points *subset, size_t count,
                          const Work *work, GError **error);
