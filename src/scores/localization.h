/* Where a listener who knows their own ears would hear sounds through others, by a model. */
#pragma once

#include "hrtf/head.h"
#include "scores/sagittal_plane.h"

/* Heard against true polar angle in one plane. polar_answer_deg gives the answers' angles. */
typedef struct PolarAnswers {
    double targets_deg[PLANE_MOST_MEMBERS];  /* rising; one for each row of the chances */
    uint32_t directions[PLANE_MOST_MEMBERS]; /* the same, among the heads' */
    Matrix chances;                          /* [target][answer]; each row sums to one */
} PolarAnswers;

/* Both heads have the full band and the same directions. NULL if too few are near that plane. */
PolarAnswers *polar_answers_of(const Head *listener, const Head *heard_through, double lateral_deg);
void polar_answers_free(PolarAnswers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PolarAnswers, polar_answers_free)
