/* Points in more than single precision, and what they need before any embedding: their repeats
 * found, and their vast gaps narrowed. */
#pragma once

#include "base/matrix.h"

typedef struct DoublePoints {
    Points rounded;
    Matrix remainders; /* optional, with the same rows: what the rounding took away */
} DoublePoints;

INLINE double double_value(const DoublePoints *points, size_t index, size_t column)
{
    const size_t row = points_row(&points->rounded, index);
    const double value = matrix_row(points->rounded.matrix, row)[column];
    return points->remainders.data ? value + matrix_row(points->remainders, row)[column] : value;
}

double double_distance(const DoublePoints *points, size_t index, size_t other);

/* Lists the first of each set of equal points in `firsts`, and returns how many there are. Sets
 * each point's place in that list in `places`. Both have room for all the points. */
size_t double_distinct(const DoublePoints *points, uint32_t *firsts, uint32_t *places);

/* Sets each point's distance from about the median of every column. */
void double_distances_from_middle(const DoublePoints *points, double *distances);

/* A new matrix of the points, which are distinct. Where a column has an empty stretch thousands of
 * times their spacing, the points beyond it are moved in together, and *narrowed is set. If
 * it would only be a copy of their whole matrix, there is none. */
Matrix double_narrowed(const DoublePoints *points, bool *narrowed);
