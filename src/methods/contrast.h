/* Natural contrast. A least-squares prediction varies less with direction than any real ear, and so
 * says less about where a sound is. */
#pragma once

#include "hrtf/head.h"

typedef struct Contrast Contrast;

/* What is natural, from an array of at least one head. They have the same directions and band. */
Contrast *contrast_of(const Head *training, size_t count);
void contrast_free(Contrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contrast, contrast_free)

/* Raises the contrast of a head with the training heads' directions and band to about theirs, and
 * never lowers it. No direction is made more coloured than theirs are. The level and time
 * differences stay. */
void contrast_restore(const Contrast *contrast, const Head *guess);
