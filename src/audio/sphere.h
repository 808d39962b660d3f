/* A head over the whole sphere. */
#pragma once

#include "hrtf/head.h"

/* Interpolated to rings 5 degrees apart, each with evenly spaced azimuths from 0, and one point at
 * each pole. Where the head has no directions, as far below, the nearest are blended. */
Head *head_on_sphere(const Head *head);

/* Divides by the power average over the sphere and both ears, which leaves what depends on
 * direction. */
void head_equalize(const Head *head);
