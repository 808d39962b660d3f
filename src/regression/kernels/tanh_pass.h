/* One group's pass through a layer of tanh units and its linear outputs, as the kernels see it. A
 * unit's activation at a site is 1 - 2 / (1 + group factor * site factor). */
#pragma once

#include "base/matrix.h"

#define PASS_STRIP ((size_t)64)
#define PASS_SITE_INPUTS ((size_t)3)

/* Sites are padded to whole strips. */
typedef struct TanhPass {
    float *group_factors; /* by unit */
    Matrix site_factors;  /* [unit][site] */
    Matrix site_inputs;   /* [1 at real sites, then two axes][site] */
    Matrix weights;       /* [output][units, then bias] */
    float *room;          /* of tanh_pass_room floats, aligned to a cache line */
} TanhPass;

/* For each unit and then the bias, the descent has a sum for each site input and each output. */
INLINE size_t tanh_pass_sums(size_t units, size_t outputs)
{
    return (units + 1) * (PASS_SITE_INPUTS + outputs);
}

INLINE size_t tanh_pass_room(size_t units, size_t outputs)
{
    return (units + outputs) * PASS_STRIP +
           tanh_pass_sums(units, outputs) * CACHE_LINE_BYTES / sizeof(float);
}
