/* Choosing which of a SOFA file's measurements to keep. Each function may replace *responses with
 * fewer, and then adds to their remark. */
#pragma once

#include "hrtf/responses.h"

/* Of several distances, the farthest, unless it has under half of the directions that a nearer
 * one has. */
void sofa_keep_farthest(Responses **responses, const double *distances_m);

/* A direction that is silent in both ears was never measured. */
void sofa_drop_silent(Responses **responses);

/* Keeps the first of each direction. */
void sofa_drop_repeats(Responses **responses);
