/* The cohort's heads at the directions and in the band that a method of study 2 works on. */
#pragma once

#include "experiment/layout.h"

typedef struct Arrangement {
    GArray *indexes; /* of uint32_t: which of the cohort's directions they are at */
    Heads *heads;    /* of every subject; they may be views of the recordings */
    Heads *mirrors;  /* their mirror images, or NULL */
} Arrangement;

/* At the directions of `first`, and then those of `second` that are not among them. Both are arrays
 * of uint32_t; a `first` of NULL has none, and a `second` all. Fails only if cancelled. */
Arrangement *arrangement_new(const Recordings *recordings, const GArray *first,
                             const GArray *second, size_t bins, const Work *work, GError **error);
bool arrangement_add_mirrors(Arrangement *arrangement, const Recordings *recordings,
                             const Work *work, GError **error);
void arrangement_free(Arrangement *arrangement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arrangement, arrangement_free)

/* A new array of uint32_t: all of its places, beginning with those of the cohort's directions in
 * `first`, which it must have. */
GArray *arrangement_order(const Arrangement *arrangement, const GArray *first);
