/* What the answers of a listening test show. With one listener the unit is the trial, and the
 * figures hold for that person. With several it is the listener. */
#pragma once

#include "experiment/listening.h"

typedef enum {
    MISS_QUADRANT,   /* percent of answers 90 degrees or more from the target's polar angle */
    MISS_FRONT_BACK, /* percent on the wrong side of the ears, for targets that are not overhead */
    MISS_POLAR,      /* root mean square in degrees, without the quadrant errors */
    MISS_LATERAL,    /* root mean square in degrees */
    MISS_KINDS
} MissKind;

/* With its 95% interval. Each is NAN where there are too few trials. */
typedef struct Bounded {
    double value, low, high;
} Bounded;

typedef struct SetErrors {
    size_t trials, listeners;
    Bounded errors[MISS_KINDS];
} SetErrors;

SetErrors listening_errors(const Listening *listening, uint32_t set);

/* A paired test of two sets' quadrant errors. */
typedef struct SetTest {
    uint32_t first, second;
    size_t units;       /* targets, or listeners, that have both */
    Bounded difference; /* first less second, in percentage points */
    double p, holm_p;   /* the second allows for testing every pair */

    /* So many units would show a true difference of `sought` points four times in five. That is the
     * one that was found, or a small one. */
    double sought, needed;
} SetTest;

/* An array of SetTest, for each pair of sets with units in common. */
GArray *listening_tests(const Listening *listening);
