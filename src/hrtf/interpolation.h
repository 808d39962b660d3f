/* Values at some directions from those at others, by inverse angle. */
#pragma once

#include "base/matrix.h"
#include "base/rank.h"
#include "hrtf/direction.h"

enum { RESAMPLING_NEIGHBOURS = 3 }; /* for going from one grid to another */

typedef struct Interpolation {
    size_t count, neighbours;
    Ranked *terms; /* [wanted direction][neighbour]: the weight and the known direction */
} Interpolation;

/* From the `neighbours` nearest. A known direction keeps exactly its own value. */
Interpolation *interpolation_new(const Direction *known, size_t known_count,
                                 const Direction *wanted, size_t wanted_count, size_t neighbours);
void interpolation_free(Interpolation *interpolation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interpolation, interpolation_free)

/* Both have a row for each direction. */
void interpolation_apply(const Interpolation *interpolation, Matrix known, Matrix wanted);

/* The same with one value for each direction. */
void interpolation_apply_values(const Interpolation *interpolation, const float *known,
                                float *wanted);
