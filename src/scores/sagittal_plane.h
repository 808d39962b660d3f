/* The planes, parallel to the median plane, in which the localization model listens. */
#pragma once

#include "base/matrix.h"
#include "hrtf/direction.h"

/* Polar angles are 0 ahead, 90 above and 180 behind. Answers go right round, from below. */
enum { POLAR_FIRST_DEG = -90, POLAR_STEP_DEG = 5, POLAR_ANSWERS = 72 };
enum { PLANE_MOST_MEMBERS = POLAR_ANSWERS + 1 };

INLINE double polar_answer_deg(size_t answer)
{
    return POLAR_FIRST_DEG + POLAR_STEP_DEG * (double)answer;
}

typedef struct SagittalPlane {
    double lateral_deg; /* positive to the left */
    size_t count;
    uint32_t members[PLANE_MOST_MEMBERS]; /* directions, by rising polar angle */
    double polars_deg[PLANE_MOST_MEMBERS];
    Matrix spline; /* [member][answer]: interpolates, and is zero beyond the end members */
    Matrix blur;   /* [answer meant][answer given]: the scatter of pointing */
} SagittalPlane;

/* Of the directions within 5 degrees of the plane, it has the nearest in each 5 degrees of polar
 * angle. NULL if that is fewer than four. */
SagittalPlane *sagittal_plane_new(const Direction *directions, size_t count, double lateral_deg);
void sagittal_plane_free(SagittalPlane *plane);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SagittalPlane, sagittal_plane_free)

/* The model listens in those of these planes that the directions allow. */
enum { MOST_PLANES = 3 };
extern const double PLANE_LATERALS_DEG[MOST_PLANES];

/* Sets those, and returns how many there are. */
size_t sagittal_planes_among(const Direction *directions, size_t count, SagittalPlane **planes);
