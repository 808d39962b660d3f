/* Measures as standard scores among some listeners. */
#pragma once

#include "base/matrix.h"
#include "hrtf/anthropometry.h"

typedef struct MeasureNorms {
    double means[EAR_MEASURES], deviations[EAR_MEASURES]; /* over both ears of those who have it */
} MeasureNorms;

MeasureNorms norms_of(const Anthropometry *listeners, size_t count);

/* A new matrix, [listener and ear][measure], with NAN for what is lacking or does not vary. */
Matrix standard_scores(const MeasureNorms *norms, const Anthropometry *listeners, size_t count);

/* Within three deviations, since regression beyond the training range gives harsh treble. */
INLINE float score_limited(float score)
{
    return CLAMP(score, -3, 3);
}
