/* Points in more than single precision, and what they need before any embedding: their repeats and
 * outliers found, and their vast gaps narrowed. */
#pragma once

#include "base/matrix.h"

typedef struct FinePoints {
    Points rounded;
    Matrix remainders; /* optional, with the same rows: what the rounding took away */
} FinePoints;

INLINE double fine_value(const FinePoints *points, size_t index, size_t column)
{
    const size_t row = points_row(&points->rounded, index);
    const double value = matrix_row(points->rounded.matrix, row)[column];
    return points->remainders.data ? value + matrix_row(points->remainders, row)[column] : value;
}

double fine_distance(const FinePoints *points, size_t index, size_t other);

/* Lists the first of each set of equal points in `firsts`, and returns how many there are. Sets
 * each point's place in that list in `places`. Both have room for all the points. */
size_t fine_distinct(const FinePoints *points, uint32_t *firsts, uint32_t *places);

/* For each point, whether it is over ten times as far from the middle as nine in ten of the points
 * are. Free with g_free. */
bool *fine_outliers(const FinePoints *points);

/* A new matrix of the points, which are distinct. Where a column has an empty stretch thousands of
 * times their spacing, the points beyond it are moved in together, and *narrowed is set. */
Matrix fine_narrowed(const FinePoints *points, bool *narrowed);
