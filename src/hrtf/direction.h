/* Ears and directions. */
#pragma once

#include "base/simd.h"

typedef enum { EAR_LEFT, EAR_RIGHT, EAR_COUNT } Ear;

extern const char *const EAR_NAMES[EAR_COUNT];

/* A unit vector: x ahead, y to the left, z up. */
typedef struct Direction {
    double x, y, z;
} Direction;

/* CIPIC's angles: azimuth is positive to the right; elevation is 0 ahead, 90 above, 180 behind. */
Direction direction_from_interaural(double azimuth_deg, double elevation_deg);

/* SOFA's angles: azimuth goes from 0 ahead through 90 on the left to 360; elevation is -90
 * to 90. */
Direction direction_from_spherical(double azimuth_deg, double elevation_deg);
double direction_azimuth_deg(Direction direction);
double direction_elevation_deg(Direction direction);

INLINE double direction_cosine(Direction a, Direction b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* In radians. */
double direction_angle(Direction a, Direction b);

size_t direction_nearest(const Direction *directions, size_t count, Direction wanted);

/* Whether they are within a tenth of a degree, as one direction is in files of
 * different precision. */
bool direction_is_same(Direction a, Direction b);
