/* Some of a table's points: those that a text finds, or those that are held out of a fit. */
#pragma once

#include "points/point_table.h"

/* A new array of uint32_t points. The text is a whole label in any letter case, or else a part of
 * one. "COLUMN=text" looks only in that column, for the whole label. */
GArray *selection_matching(const PointTable *table, const char *text);

enum { HELD_OUT_ONE_IN = 5 };

/* A new array of the points that are held out, or of the others. It is the same on every call. */
GArray *selection_held_out(size_t count, bool is_held_out);

/* A new table of those points, which lives no longer than `table`. With `columns`, it is a table of
 * distances, and keeps only the distances to those points. */
PointTable *selection_table(const PointTable *table, const GArray *points, const GArray *columns,
                            const Work *work, GError **error);
