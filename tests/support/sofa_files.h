/* SOFA files written in the many ways that real ones are. */
#pragma once

#include "hrtf/responses.h"
#include "tests/support/test.h"

enum {
    SOFA_PLAIN = 0,
    SOFA_FLOATS = 1 << 0,
    SOFA_BIG_ENDIAN = 1 << 1,
    SOFA_DEFLATED = 1 << 2, /* without the shuffle filter, in one chunk */
    SOFA_CARTESIAN = 1 << 3,
    SOFA_STRING_ATTRIBUTES = 1 << 4, /* not ASCII, and not of characters */
    SOFA_MIRRORED = 1 << 5,
    SOFA_LAST_WAY = SOFA_MIRRORED,
};

/* The delays go in Data.Delay. */
void write_sofa(const char *path, const Responses *responses, unsigned ways);

/* A simulated subject at every `step`th direction of the grid. */
Responses *simulated_responses(size_t subject, size_t step);
