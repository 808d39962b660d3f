/* What tells a sweep's entries apart: the settings that vary, the method and the count. Each of
 * these factors is a Setting; the last two are SETTING_METHOD and SETTING_MEASUREMENTS. */
#pragma once

#include "experiment/ranking.h"

const char *factor_name(const Sweep *sweep, const Setting *factor);

/* The text lives for ever. It is empty if the setting does not concern the entry's method. */
const char *factor_value(const Sweep *sweep, const Setting *factor, const Entry *entry);

/* A new array of all of its values, with numbers in order. A setting's are those of every cell
 * that it concerns, finished or not. */
GPtrArray *factor_values(const Sweep *sweep, const Setting *factor, const GArray *entries);

/* One of those for people: a method by its label, and a folder by as little as tells it from the
 * others. Free with g_free. */
char *factor_label(const Sweep *sweep, const Setting *factor, const GPtrArray *values,
                   const char *value);

/* NAN unless it is a plain number. */
double factor_number(const Setting *factor, const char *value);
