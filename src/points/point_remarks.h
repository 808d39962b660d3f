/* What a user should know of the columns before trusting an embedding. Nothing here changes a
 * number or a choice of columns. */
#pragma once

#include "points/point_set.h"

/* A new array of texts: how the file was read, which columns and rows are used, and any column
 * that looks unfit to be a coordinate. */
GPtrArray *point_set_remarks(const PointSet *set);

/* The first of those, which say how the file was read. */
GPtrArray *point_table_remarks(const PointTable *table);

/* A new text such as "line 5, line 9 and 3 more", from an array of uint32_t rows. */
char *point_table_places(const PointTable *table, const GArray *rows);
