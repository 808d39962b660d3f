/* Measures as standard scores among some listeners. */
#pragma once

#include "hrtf/anthropometry.h"

typedef struct Standard {
    double means[EAR_MEASURES], deviations[EAR_MEASURES]; /* over both ears of those who have it */
} Standard;

/* From an array of Subject. */
Standard standard_of(const GPtrArray *subjects);

/* NAN if the listener lacks the measure, or it does not vary. */
double standard_score(const Standard *standard, const Anthropometry *listener, size_t measure,
                      Ear ear);

/* The same within three deviations, since regression beyond the training range gives harsh treble.
 */
double standard_score_limited(const Standard *standard, const Anthropometry *listener,
                              size_t measure, Ear ear);
