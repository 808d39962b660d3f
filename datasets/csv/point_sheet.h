/* A CSV of points: a row a point, with an optional header and any label columns. */
#pragma once

#include "datasets/csv/point_columns.h"

/* The table's remarks start with the sheet's. */
PointTable *point_sheet_read(Sheet *sheet, const PointOptions *options, const Work *work,
                             GError **error);
