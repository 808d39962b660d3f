/* Which columns of a sheet of points are coordinates, and which are labels. */
#pragma once

#include "datasets/csv/point_header.h"
#include "points/point_table.h"

/* A list has names, numbers from 1 or ranges such as 2-5, with commas between. It may be NULL. */
typedef struct PointOptions {
    HeaderChoice header;
    const char *labels;       /* a list of columns that are not coordinates */
    const char *columns;      /* a list of the coordinates, which makes labels of all the rest */
    const PointTable *fitted; /* optional: the coordinates are the ones that this has */
} PointOptions;

typedef struct PointColumns {
    Sheet *sheet;
    size_t header_rows;           /* 0 or 1 */
    GArray *coordinates, *labels; /* of uint32_t: the sheet's columns */
    bool is_square;               /* with nothing but zeros and blanks down its diagonal */
} PointColumns;

/* Sets all but the sheet, whose remark then names the labels. */
bool point_columns_find(PointColumns *columns, const PointOptions *options, GError **error);

void point_columns_clear(PointColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PointColumns, point_columns_clear)

/* Reads an item of a list such as 3, 2-5, or 2- for all from the second. They count from 1. */
bool column_range_parse(const char *item, size_t width, size_t *first, size_t *last);
