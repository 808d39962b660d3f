/* A listener's body measures, as CIPIC defines them. */
#pragma once

#include "hrtf/grid.h"

enum { BODY_MEASURES = 17, PINNA_LENGTHS = 8, PINNA_ANGLES = 2, PINNA_MEASURES = 10 };

/* Places in the arrays below. */
enum {
    HEAD_WIDTH,
    HEAD_HEIGHT,
    HEAD_DEPTH,
    PINNA_OFFSET_DOWN,
    PINNA_OFFSET_BACK,
    NECK_WIDTH,
    NECK_HEIGHT,
    SHOULDER_WIDTH = 11
};
enum {
    CAVUM_HEIGHT,
    CYMBA_HEIGHT,
    CAVUM_WIDTH,
    FOSSA_HEIGHT,
    PINNA_HEIGHT,
    PINNA_WIDTH,
    INCISURE_WIDTH,
    CAVUM_DEPTH,
    PINNA_ROTATION,
    PINNA_FLARE
};

/* Lengths are in centimetres and angles in radians. A gap is NAN. */
typedef struct Anthropometry {
    double body[BODY_MEASURES];              /* x1 to x17 */
    double pinna[EAR_COUNT][PINNA_MEASURES]; /* d1 to d8, theta1 and theta2 */
} Anthropometry;

enum { MEASURE_COUNT = BODY_MEASURES + EAR_COUNT * PINNA_MEASURES };

typedef struct Measure {
    const char *symbol, *name;
    double typical, spread; /* of adults, roughly: a mean and a standard deviation */
} Measure;

extern const Measure BODY_MEASURE_TABLE[BODY_MEASURES], PINNA_MEASURE_TABLE[PINNA_MEASURES];

/* All gaps. */
Anthropometry anthropometry_unknown(void);

size_t anthropometry_gaps(const Anthropometry *measures);

enum { PAPER_FEATURES = 8 };

/* The measures that Grijalva et al. give their network for one ear. */
void anthropometry_paper_features(const Anthropometry *measures, Ear ear, double *features);
