/* Points that lie far from nearly all the others, and where to draw them. */
#pragma once

#include "manifold/distance.h"

/* Distances here are Euclidean, or the table's. */
typedef struct Remoteness {
    double *distances; /* of each point from the middle */
    double radius;     /* within which nine in ten of them lie */
} Remoteness;

Remoteness remoteness_of(DistanceKind metric, const DoublePoints *points);

/* Whether a point is over ten radii from the middle. */
bool remoteness_is_extreme(const Remoteness *remoteness, size_t point);

/* Whether a gap to the nearest ordinary point is wider than all those points together. */
bool outlier_gap_is_wide(double gap, double radius);

/* Whether a point is well outside the ordinary ones, with such a gap to them, and has at most eight
 * others on its own side. `near` lists its neighbours by rising squared distance. */
bool remoteness_is_lone(const Remoteness *remoteness, size_t point, const Ranked *near,
                        size_t count);

/* The circle round a picture in its first two components. */
typedef struct Rim {
    double centre[2], radius;
} Rim;

Rim rim_of(Matrix coordinates);

/* Moves a position of `dims` components straight outwards, to between 1.4 and 2 times the rim's
 * radius. The wider the gap that parts it from the ordinary points, in their radii, the farther. */
void rim_set_apart(const Rim *rim, double gap_in_radii, float *position, size_t dims);
