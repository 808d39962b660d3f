/* Measures as standard scores among some listeners. */
#pragma once

#include "base/matrix.h"
#include "hrtf/anthropometry.h"

typedef struct FeatureNorms {
    double means[EAR_FEATURES], deviations[EAR_FEATURES]; /* over both ears of those who have it */
} FeatureNorms;

FeatureNorms norms_of(const Anthropometry *listeners, size_t count);

/* A new matrix, [listener and ear][feature], with NAN for what is lacking or does not vary. */
Matrix standard_scores(const FeatureNorms *norms, const Anthropometry *listeners, size_t count);

/* Within three deviations, since regression beyond the training range gives harsh treble. */
INLINE float score_limited(float score)
{
    return CLAMP(score, -3, 3);
}
