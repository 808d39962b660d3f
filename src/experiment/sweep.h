/* Many values for one setting, and the grid of several. */
#pragma once

#include "experiment/study.h"

enum { SWEEP_MAX_CELLS = 10000 };

/* Sets a value from its text, as settings_parse does. */
typedef bool ValueTaker(Settings *settings, const Setting *setting, const char *text,
                        GError **error);

/* Replaces each of `cells`, an array of Settings, by one for each value that `text` gives: a list
 * such as 8,16, or a range such as 1..8, 10..50+20 or 32..512x2. Sets are separated by slashes. */
bool sweep_expand(GArray *cells, const Setting *setting, const char *text, ValueTaker *take,
                  GError **error);

/* A new array of all that the study offers, in the order to expand them. What is costly to change
 * comes first, so that neighbouring cells share it. */
GPtrArray *sweep_order(const Study *study);

/* Whether the cells differ in this setting. */
bool sweep_varies(const GArray *cells, const Setting *setting);
