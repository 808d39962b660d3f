/* A head over the whole sphere. */
#pragma once

#include "hrtf/head.h"

/* On rings 5 degrees apart from the bottom up, each with evenly spaced azimuths from 0, and one
 * point at each pole. Gaps, as below the head's lowest directions, are filled smoothly. */
Head *head_on_sphere(const Head *head, GError **error);

/* The least-squares slope of the time difference on how far to the left the source is. */
double head_itd_slope_us(const Head *head);
