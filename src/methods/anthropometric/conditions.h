/* The conditions of study 1: every kind of spectra with every embedding method. */
#pragma once

#include "manifold/embedder.h"
#include "methods/anthropometric/spectra.h"
#include "methods/method.h"

/* NULL past the last. */
const Method *condition_pair_at(size_t index);

const Method *condition_of(const Spectra *spectra, const Embedder *embedder);

/* With its kind of spectra and its embedding method in hand. */
Settings settings_with_condition(Settings settings, const Method *condition);

/* Which part of the HRTFs is scored. */
extern const Setting SETTING_SCORED_PART;

static inline bool scores_intraconic_part(Settings settings)
{
    return !settings_is_default(settings, &SETTING_SCORED_PART);
}

/* Whether that part is the kind of spectra in hand, so that nothing is added back to them. */
bool scores_points_alone(Settings settings);
