/* What the localization model takes from a head in one plane, and where it then hears sounds. */
#pragma once

#include "hrtf/head.h"
#include "scores/sagittal_plane.h"

typedef struct Cues {
    Matrix rises_db[EAR_COUNT]; /* [step][member]: from band to band, or zero for a fall */
    double spread_db2;          /* the variance of the signed steps with polar angle, on average */
} Cues;

/* Sets the cues of a head for each of `count` planes, given the auditory filters of its band. */
void cues_of(const Head *head, Matrix filters, SagittalPlane *const *planes, size_t count,
             Cues *cues);
void cues_clear(Cues *cues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cues, cues_clear)

/* [member as the target][answer]: the chances, which sum to one in each row, when a listener who
 * has learned the cues `known` is given those `heard`. */
Matrix cues_answers(const SagittalPlane *plane, const Cues *known, const Cues *heard);
