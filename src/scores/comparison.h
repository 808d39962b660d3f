/* How two sets differ at the directions that both have: those in which each is the other's nearest,
 * to within a degree, so that the order of the sets does not matter. */
#pragma once

#include "hrtf/distortion.h"
#include "scores/score.h"

typedef struct Comparison {
    size_t directions;
    double level_db;               /* the first less the second, on average */
    Distortion as_given, levelled; /* before and after that is removed */
} Comparison;

/* The heads may have either band; level and distortion are those of the papers'. With no direction
 * in common, all is zero. */
Comparison compare_heads(const Head *first, const Head *second);

/* Adds the score's readings for two full-band heads; none with no direction in common. */
void compare_by_score(const Score *score, const Head *listener, const Head *guess,
                      GArray *readings);
