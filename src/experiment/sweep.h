/* Many values for one setting, and the grid of several. */
#pragma once

#include "experiment/study.h"

enum { SWEEP_MAX_CELLS = 10000 };

/* Sets a value from its text, as settings_parse does. */
typedef bool ValueTaker(Settings *settings, const Setting *setting, const char *text,
                        GError **error);

/* Adds the new texts of the values that `text` gives: a list such as 8,16, or a range such as
 * 1..8, 10..50+20 or 32..512x2. Sets are separated by slashes. */
bool sweep_add_values(GPtrArray *values, const Setting *setting, const char *text, GError **error);

/* Replaces each of `cells`, an array of Settings, by one for each of the values. */
bool sweep_multiply(GArray *cells, const Setting *setting, const GPtrArray *values,
                    ValueTaker *take, GError **error);

/* For trying settings one at a time: adds a cell for each value, which is otherwise `stem` with
 * only the methods that the setting concerns. */
bool sweep_branch(GArray *cells, const Study *study, Settings stem, const Setting *setting,
                  const GPtrArray *values, ValueTaker *take, GError **error);

/* A repeated cell would count twice in the correction. */
void sweep_drop_repeats(GArray *cells);

/* With the mean among its methods, since all are ranked against that. */
Settings sweep_with_mean(const Study *study, Settings cell);

/* Gives each cell the mean, and the score that they go by. */
void sweep_make_comparable(GArray *cells, const Study *study);

/* False if it is a setting of other methods alone. */
bool setting_concerns(const Study *study, const Setting *setting, const Method *method);

/* Also false for one of the study's own that only other methods read, as ridge reads no K. */
bool setting_can_affect(const Study *study, const Setting *setting, const Method *method);

/* Also false if what the settings choose does not read it, as only a network has hidden units. */
bool setting_affects(const Study *study, Settings settings, const Setting *setting,
                     const Method *method);

/* A new array of all in which cells can differ: the databases, then all that the study offers. */
GPtrArray *sweep_settings(const Study *study);

/* One of those; NULL if there is none. */
const Setting *sweep_setting_named(const Study *study, const char *name);

/* The same in the order to expand them. What is costly to change comes first, so that neighbouring
 * cells share it. */
GPtrArray *sweep_order(const Study *study);

/* Whether the cells differ in this setting. */
bool sweep_varies(const GArray *cells, const Setting *setting);

/* For when the cells before `next` are done: drops their predicted heads, and what the engine keeps
 * for a setting that has just left its earlier values for good. It gives freed memory back. */
void sweep_release(Engine *engine, const Study *study, const GArray *cells, size_t next);
