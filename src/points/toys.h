/* Small manifolds whose true shape is known, for teaching: surfaces in space, and sets of pictures.
 */
#pragma once

#include "base/choice.h"
#include "base/matrix.h"

typedef struct Toy {
    Choice choice; /* its help says what it is hard for */

    /* From shares of its length and its width to a point and, last, the position along it. False
     * where it has a hole. */
    bool (*surface)(double length, double width, double *point);

    bool is_loop;
    bool has_ends; /* an edge between distant positions is then a short circuit */

    /* Optional: equal runs of the points that differ in size, and what one is called. */
    size_t groups;
    const char *group_noun;

    /* Optional: each group is a cloud with this standard deviation, and its position is
     * its number. */
    const double *scatters;

    /* In place of a surface: how bright a picture is at (x, y), which run from -1 to 1. The shares
     * of its length and its width stand for the two things in `varies`. */
    double (*picture)(double length, double width, double x, double y);
    const char *varies[2];
} Toy;

enum { TOY_PICTURE_SIDE = 16 };

/* NULL past the last. */
const Toy *toy_at(size_t index);

/* A new matrix of `count` points in order of position. Sets along[i] to that of point i, and
 * across[i] to its share of the width. `noise` is a standard deviation; the shapes are 25 to 50
 * units across, and a picture is 10 at its brightest. */
Matrix toy_points(const Toy *toy, size_t count, double noise, uint64_t seed, float *along,
                  float *across);

INLINE size_t toy_group(const Toy *toy, size_t row, size_t count)
{
    return row * toy->groups / count;
}
