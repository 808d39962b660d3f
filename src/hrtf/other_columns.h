/* The numeric columns of a table of body measurements that are none of CIPIC's, such as age. A
 * listener's values are one interned text, so that an Anthropometry needs no owner. */
#pragma once

#include "hrtf/anthropometry.h"

/* What tells columns apart: the letters and digits of a name, in lower case. It is interned. */
const char *column_key(const char *name);

/* Adds one ear's value to such a text. Of two with one key, the first counts. */
void other_columns_add(GString *columns, const char *name, Ear ear, double value);

/* NAN if the listener has none. */
double other_column_at(const Anthropometry *anthropometry, const char *name, Ear ear);

/* Adds the listener's keys to an array of them, unless they are in it. */
void other_columns_list(const Anthropometry *anthropometry, GPtrArray *keys);
