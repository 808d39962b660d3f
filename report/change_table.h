/* What a change of settings was, and what it did to a figure. */
#pragma once

#include "report/score_tables.h"

/* What the screen calls a setting. */
const char *setting_label(const Setting *setting);

/* Whether it shows each of its choices as on or off, as a set does that has no label of its own. */
bool setting_has_flags(const Setting *setting);

/* Such as "Neighbours auto → 20", of the databases and the settings that the list offers. It is
 * empty if they agree. Free with g_free. */
char *settings_change_text(SettingList list, Settings before, Settings after);

/* Each method's figure of this kind against that of report->previous, with the paired interval, and
 * the share of the subjects that it is on if both lack some. Those that did not change are only
 * named. NULL if the results differ in no more than what they compare. */
Table *change_table(const Report *report, FigureLink figure);

/* What it is a figure of. The error budget has a quantity here, though no score has it. */
const Quantity *figure_quantity(FigureLink figure);

/* Such as "SD, 4-8 kHz" or "SD from 5 directions". Free with g_free. */
char *figure_name(FigureLink figure);
