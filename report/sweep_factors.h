/* What tells a sweep's entries apart: the settings that vary, the method and the count. */
#pragma once

#include "experiment/ranking.h"

/* One of those. The setting of the last two is SETTING_METHOD or SETTING_MEASUREMENTS. */
typedef struct SweepFactor {
    const Sweep *sweep;
    const Setting *setting;
    GPtrArray *values; /* interned, with numbers in order */
} SweepFactor;

/* A setting's values are those of every cell that it concerns, finished or not. The method's and
 * the count's are those of the array of Entry, which may otherwise be NULL. */
SweepFactor factor_new(const Sweep *sweep, const Setting *setting, const GArray *entries);
void factor_clear(SweepFactor *factor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SweepFactor, factor_clear)

/* An empty array that clears its factors. */
GArray *factors_new(void);

/* Whether it is the method or the count, which differ within a cell. */
bool factor_is_of_rows(const SweepFactor *factor);

const char *factor_name(const SweepFactor *factor);

/* It is interned, and empty if the setting does not concern the entry's method. */
const char *factor_value(const SweepFactor *factor, const Entry *entry);

/* A value for people: a method by its label, and a folder by as little as tells it from the others.
 * Free with g_free. */
char *factor_label(const SweepFactor *factor, const char *value);

/* One of its values; NAN unless that is a plain number. */
double factor_number(const SweepFactor *factor, size_t index);
