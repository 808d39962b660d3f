/* Whose rules study 2 goes by. Those of the LAP 2024 challenge have a layout of its own for each
 * count, and score every direction, the measured ones too. */
#pragma once

#include "methods/method.h"

extern const Setting SETTING_PROTOCOL;

bool protocol_is_lap(Settings settings);

/* With the scores that the protocol goes by added to the chosen ones. */
Settings protocol_add_scores(Settings settings);

extern const Counts LAP_COUNTS;

/* An array of uint32_t: the cohort's directions for one of those counts. On a grid other than the
 * challenge's there may be fewer than the count says. */
GArray *lap_directions(const Cohort *cohort, size_t count);
