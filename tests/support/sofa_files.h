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
    SOFA_SHUFFLED = 1 << 6, /* and deflated, in chunks that do not fit the data evenly */
    SOFA_LAST_WAY = SOFA_SHUFFLED,

    SOFA_EMITTER_LAST = 1 << 7,  /* as FreeFieldHRIR */
    SOFA_EMITTER_FIRST = 1 << 8, /* as GeneralFIRE */
    SOFA_NO_SAMPLES = 1 << 9,    /* the caller will add them */
};

/* The delays go in Data.Delay. */
void write_sofa(const char *path, const Responses *responses, unsigned ways);

/* Adds a variable to such a file, or changes its values. `axes` has a letter for each dimension. */
void put_sofa_variable(const char *path, const char *name, const char *axes, const double *values);

/* `variable` is NULL for an attribute of the file. */
void put_sofa_text(const char *path, const char *variable, const char *name, const char *text);
void put_sofa_number(const char *path, const char *variable, const char *name, double number);

/* A simulated subject at every `step`th direction of the grid. */
Responses *simulated_responses(size_t subject, size_t step);
