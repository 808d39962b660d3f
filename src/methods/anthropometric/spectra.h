/* The kinds of spectra that study 1 can embed. What a kind leaves out is not predicted: the
 * training subjects' mean of it is added back. */
#pragma once

#include "base/matrix.h"
#include "hrtf/grid.h"
#include "settings/settings.h"

typedef struct Spectra {
    Choice choice; /* its help ends a sentence that starts with "PCA of" */

    /* Optional: leaves only its part in whole ears, [ear and direction][bin]. */
    void (*keep_part)(const Grid *grid, Matrix spectra_db);

    bool is_in_paper;
} Spectra;

/* NULL past the last. */
const Spectra *spectra_at(size_t index);

/* The kind in hand, for the stages. */
extern const Setting SETTING_SPECTRA;

const Spectra *spectra_in_hand(Settings settings);

extern const Spectra SPECTRA_INTRACONIC, SPECTRA_FULL;
