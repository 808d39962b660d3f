/* One listener's measurements in one layout, as the methods of study 2 are given them. */
#pragma once

#include "experiment/listener.h"
#include "methods/method.h"

typedef struct MeasuredDirections {
    GArray *directions; /* of uint32_t, among the cohort's */
    Head *measured;     /* there, in the full band and at the home database's level */
    float level_db;     /* of the measurements as they came, over that */

    /* How many of the first directions each prediction is fitted to. */
    Counts counts;
} MeasuredDirections;

void measured_directions_clear(MeasuredDirections *given);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MeasuredDirections, measured_directions_clear)

/* Measures the split's test subject at the first of `directions`. Clear it even if this fails. */
bool measured_directions_of_subject(const Call *call, const GArray *directions, Counts counts,
                                    MeasuredDirections *given, GError **error);

/* The same with what a listener from outside has brought. */
bool measured_directions_of_outsider(const Call *call, const Listener *outsider,
                                     MeasuredDirections *given, GError **error);
