/* Several heads at the same directions. */
#pragma once

#include "base/work.h"
#include "hrtf/head.h"

typedef struct Heads {
    size_t count;
    Head *at;
    Direction *directions;

    /* All of theirs, one head after another; empty if they are views of others. */
    Matrix spectra_db;

    float *values; /* likewise, their differences between the ears */
} Heads;

/* Copies the directions. The spectra are not set, padding included; the rest is zero. */
Heads *heads_new(const Direction *directions, size_t direction_count, size_t bins, size_t count);
void heads_free(Heads *heads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heads, heads_free)

/* Where and how heads are wanted. */
typedef struct Placing {
    const Direction *directions;
    size_t direction_count, bins;
    bool swaps_ears; /* which makes mirror images, if the directions are mirrored too */
} Placing;

/* Heads of any directions, interpolated to those of the placing. They are views of `from` if that
 * changes nothing. Fails only if cancelled. */
Heads *heads_placed(const Head *from, size_t count, Placing placing, const Work *work,
                    GError **error);

/* A new head: the mean of some that have the same directions. */
Head *heads_mean(const Head *heads, size_t count);

bool head_is_at(const Head *head, const Direction *directions, size_t count);
