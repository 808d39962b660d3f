/* A CSV of loudspeaker directions: SOFA's azimuth and elevation in degrees or radians, or x, y and
 * z. */
#pragma once

#include "datasets/csv/sheet.h"

/* In the form of the directions setting. The sheet's remark then names what was not used. */
char *layout_of_sheet(Sheet *sheet, GError **error);
