/* A listener's spectra and time differences at some directions, measured or predicted. */
#pragma once

#include "hrtf/spectrum.h"

/* As with a Matrix, a copy of the structure is a view, and is never freed. */
typedef struct Head {
    size_t count;
    Direction *directions;
    Matrix spectra_db; /* [ear and direction][bin]: the left ear's directions, then the right's */
    float *itds_us;    /* positive when the left ear is later, for a source on the right */

    /* Optional, for each direction: what energy outside the band adds to the level difference.
     * Some measured sets have much of it. In a prediction it is zero. */
    float *outer_ilds_db;
} Head;

/* Copies the directions. The rest is zero. `bins` is FULL_BINS or PAPER_BINS. */
Head *head_new(const Direction *directions, size_t count, size_t bins);
Head *head_of(const Responses *responses, size_t bins);
void head_free(Head *head);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Head, head_free)

/* Sets a head of the same directions from responses. */
void head_feature(const Head *head, const Responses *responses);

/* Copies all but the directions from a head of the same size and band. */
void head_assign(const Head *head, const Head *from);

Head *head_copy(const Head *head);

/* A new head with the directions listed. */
Head *head_select(const Head *head, const uint32_t *directions, size_t count);

/* The left ear's whole energy against the right's. */
double head_ild_db(const Head *head, size_t direction);

/* Sets a value for each of the head's bins: the ear's mean over all directions. */
void head_mean_spectrum(const Head *head, Ear ear, float *mean_db);

/* A view of one ear, [direction][bin]. */
INLINE Matrix head_ear(const Head *head, Ear ear)
{
    return matrix_rows(head->spectra_db, ear * head->count, head->count);
}

INLINE float *head_spectrum(const Head *head, Ear ear, size_t direction)
{
    return matrix_row(head->spectra_db, ear * head->count + direction);
}
