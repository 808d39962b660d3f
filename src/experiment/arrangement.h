/* The cohort's heads as the methods of study 2 take them: the measured directions first. */
#pragma once

#include "experiment/layout.h"

typedef struct Arrangement {
    GArray *indexes; /* of uint32_t: which of the cohort's directions they are at */
    Heads *heads;    /* of every subject */
    Heads *mirrors;  /* their mirror images */
} Arrangement;

/* The first `count` of `measured`, and then those of `wanted` that are not among them. Both are
 * arrays of uint32_t, and NULL wants all. Fails only if cancelled. */
Arrangement *arrangement_new(const Recordings *recordings, const GArray *measured, size_t count,
                             const GArray *wanted, size_t bins, const Work *work, GError **error);
void arrangement_free(Arrangement *arrangement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arrangement, arrangement_free)

/* Copies the spectra of an arranged head to their places in one at the cohort's directions. */
void arrangement_restore(const Arrangement *arrangement, const Head *arranged, const Head *whole);
