/* The conditions of study 1: every kind of spectra with every embedding method. */
#pragma once

#include "manifold/embedder.h"
#include "methods/anthropometric/spectra.h"
#include "methods/method.h"

/* NULL past the last. */
const Method *condition_pair_at(size_t index);

const Method *condition_of(const Spectra *spectra, const Embedder *embedder);

/* With its kind of spectra and its embedding method in hand, and the highest sub-band, which is the
 * one that is reported and drawn. */
Settings settings_with_condition(Settings settings, const Method *condition);

/* Which part of the HRTFs is scored. */
extern const Setting SETTING_SCORED_PART;

static inline bool scores_intraconic_part(Settings settings)
{
    return !settings_is_default(settings, &SETTING_SCORED_PART);
}

/* Whether that part is what the method in hand embeds, so that nothing is added back. */
bool scores_points_alone(Settings settings);

/* Leaves only that part in what the method in hand has predicted, [ear and direction][bin]. */
void keep_scored_part(Settings settings, const Grid *grid, Matrix predicted_db);
