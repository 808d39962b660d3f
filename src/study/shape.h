/* What an embedding has to do with direction, and how much it leaves out. */
#pragma once

#include "study/reduction.h"

typedef enum { WITH_ELEVATION, WITH_LEFT_AZIMUTH, WITH_RIGHT_AZIMUTH, CORRELATE_COUNT } Correlate;

typedef struct CorrelateName {
    const char *key, *label;
} CorrelateName;

extern const CorrelateName CORRELATE_NAMES[CORRELATE_COUNT];

typedef struct Shape {
    /* An embedding's signs are arbitrary. Multiplied by these, each component rises with elevation
     * or with the left ear's azimuth, whichever it follows more closely. */
    double orientation[EMBEDDING_DIMS];
    double correlation[CORRELATE_COUNT][EMBEDDING_DIMS]; /* of the oriented components */

    double residual_variance[EMBEDDING_DIMS];
    double variance_kept[EMBEDDING_DIMS]; /* by PCA's first 1, 2, ... components */
    GraphSize graph;
} Shape;

extern const Stage STAGE_SHAPE;
