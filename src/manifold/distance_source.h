/* Distances of any kind, as classical scaling asks for them: from a batch of points at a time. */
#pragma once

#include "base/work.h"
#include "manifold/graph/adjacency.h"

#define SOURCE_LANES PATH_LANES

typedef struct DistanceSource {
    const char *phase;
    size_t count; /* of the points that distances lead to */
    float unit;   /* if above 0, distances are 16-bit counts of this; otherwise floats */

    /* Fills `distances`, [point][SOURCE_LANES], from up to that many `origins`. Only the first
     * `wanted` points are read, and the spare lanes must be finite. Called from any thread. */
    void (*measure)(const void *context, const uint32_t *origins, size_t origin_count,
                    size_t wanted, const Work *work, void *distances);
    const void *context;
} DistanceSource;

INLINE size_t source_length_bytes(const DistanceSource *source)
{
    return LENGTH_BYTES(source->unit > 0);
}

INLINE float source_length(const DistanceSource *source, const void *distances, size_t index)
{
    if (source->unit > 0)
        return source->unit * (float)((const uint16_t *)distances)[index];
    return ((const float *)distances)[index];
}
