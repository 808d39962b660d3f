/* What the components of a fold's embedding have to do with direction. */
#pragma once

#include "hrtf/grid.h"
#include "manifold/embedding.h"

typedef enum { WITH_ELEVATION, WITH_LEFT_AZIMUTH, WITH_RIGHT_AZIMUTH, CORRELATE_COUNT } Correlate;

typedef struct CorrelateName {
    const char *key; /* of its readings */
    const char *label;
} CorrelateName;

extern const CorrelateName CORRELATE_NAMES[CORRELATE_COUNT];

typedef struct Correlations {
    /* An embedding's signs are arbitrary. Multiplied by these, each component rises with elevation
     * or with the left ear's azimuth, whichever it follows more closely. */
    double orientation[EMBEDDING_DIMS];
    double r[CORRELATE_COUNT][EMBEDDING_DIMS]; /* of the oriented components */
} Correlations;

/* `coordinates` is [subject, ear and direction][component]. */
Correlations correlations_of(const Grid *grid, Matrix coordinates);
