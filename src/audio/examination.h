/* From what a listener recorded to measurements that a method can use, and what was found on the
 * way. */
#pragma once

#include "audio/equipment.h"

/* A take stands for the population's nearest direction, if that is within this. */
enum { EXAMINATION_TOLERANCE_DEG = 15 };

typedef struct Examination {
    Takes *takes;
    Treatment treatment;
    Equipment equipment;
    double misfit;    /* see fit.h */
    double offset_us; /* by which the left ear was late in all of them; see ear_offset.h */

    /* The sound takes in their order, at the population's level and without the equipment. */
    Head *conditioned;
    uint32_t *places; /* the population's direction for each; no two are the same */
} Examination;

/* Fails unless some take is sound, and they are from a head. It may move the raw samples. */
Examination *examine(const RawTakes *raw, const Population *population, const Work *work,
                     GError **error);
void examination_free(Examination *examination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examination, examination_free)
