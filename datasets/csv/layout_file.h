/* A CSV of loudspeaker directions: SOFA's azimuth and elevation in degrees or radians, or x, y and
 * z. */
#pragma once

#include "datasets/csv/sheet.h"

/* A new array of Direction, one for each row below any header. The sheet's remark then names the
 * columns that were not used, but for `other_column`. */
GArray *sheet_directions(Sheet *sheet, size_t other_column, size_t most, GError **error);

/* The same in the form of the directions setting. */
char *layout_of_sheet(Sheet *sheet, GError **error);
