/* How a source moves round the head. */
#pragma once

#include "hrtf/responses.h"

typedef enum {
    PATH_STILL,
    PATH_AROUND, /* to the left, at its elevation */
    PATH_OVER,   /* up, over the head, down behind, and back the same way */
} PathKind;

typedef struct Path {
    PathKind kind;
    double azimuth_deg, elevation_deg; /* where it starts, by SOFA's angles */
    double period_s;                   /* unless it is still */
} Path;

Direction path_direction(const Path *path, double time_s);

/* A place that a source comes to, and the direction of a set that stands in for it. */
typedef struct Miss {
    Direction wanted, nearest;
    double angle_deg;
} Miss;

/* Where any of the paths is furthest from the set's directions, in their first `seconds`. */
Miss paths_worst_miss(const Path *paths, size_t count, double seconds, const Responses *responses);
