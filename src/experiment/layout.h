/* Which of a cohort's directions are measured, and which are scored. Directions are given by
 * their indexes, in arrays of uint32_t. */
#pragma once

#include "experiment/protocol.h"

enum { SCORED_DIRECTIONS = 232, LAYOUT_TOLERANCE_DEG = 15 };

extern const Setting SETTING_LAYOUT, SETTING_MEASUREMENTS, SETTING_DIRECTIONS, SETTING_EAR_LEVEL;

#define LAYOUT_SETTINGS                                                                            \
    &SETTING_LAYOUT, &SETTING_MEASUREMENTS, &SETTING_DIRECTIONS, &SETTING_EAR_LEVEL,               \
        &SETTING_PROTOCOL

bool layout_is_planned(Settings settings);

/* Up to SCORED_DIRECTIONS of those allowed, in farthest-point order from straight ahead. */
GArray *layout_spread(const Direction *directions, size_t count, const bool *is_allowed);

/* The same of all. */
GArray *layout_scored(const Cohort *cohort);

/* Those that a plan chooses from: the same, of those at ear level if the settings keep to it. */
GArray *layout_candidates(const Cohort *cohort, Settings settings);

/* Adds to the text of the directions setting. */
void layout_append_direction(GString *text, Direction direction);

/* All that the layout offers, in the order that they are measured. A planned layout offers the
 * candidates, which each test subject's plan then reorders. */
GArray *layout_measured(const Cohort *cohort, Settings settings, GError **error);

/* The counts that the settings ask for; by default, those of the usual ones that the
 * layout allows. */
bool layout_counts(const Cohort *cohort, Settings settings, Counts *counts, GError **error);
