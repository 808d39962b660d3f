/* How two sets differ at the directions that both have. */
#pragma once

#include "audio/sphere.h"
#include "hrtf/distortion.h"

typedef struct Comparison {
    size_t directions;
    double level_db;                   /* the first less the second, on average */
    Distortion as_given, levelled;     /* before and after that is removed */
    double ild_error_db, itd_error_us; /* mean absolute differences */
} Comparison;

/* With no direction in common, all is zero. */
Comparison compare_heads(const Head *first, const Head *second);
