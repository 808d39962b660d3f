/* Which of a database's directions are measured, and which are scored. Directions are given by
 * their indexes, in arrays of uint32_t. */
#pragma once

#include "complete/completion.h"
#include "hrtf/dataset.h"
#include "study/setting.h"

enum { SCORED_DIRECTIONS = 232, LAYOUT_TOLERANCE_DEG = 15 };

const Choice *layout_choice(size_t index);
bool layout_is_planned(const Settings *settings);

/* Up to SCORED_DIRECTIONS of those allowed, in farthest-point order from straight ahead. */
GArray *layout_spread(const Dataset *dataset, const bool *is_allowed);

/* The same of all. */
GArray *layout_scored(const Dataset *dataset);

/* Adds to the text of the directions setting. */
void layout_append_direction(GString *text, Direction direction);

/* All that the layout offers, in the order that they are measured. A planned layout offers the
 * scored directions, which each test subject's plan then reorders. */
GArray *layout_measured(const Dataset *dataset, const Settings *settings, GError **error);

/* The counts that the settings ask for; by default, those of the usual ones that the layout allows.
 */
bool layout_counts(const Dataset *dataset, const Settings *settings, Counts *counts,
                   GError **error);

/* For the table of settings: rising numbers, or auto; and SOFA's azimuth and elevation in pairs. */
extern const SettingKind KIND_COUNTS, KIND_DIRECTIONS;
