/* A CSV of loudspeaker directions: SOFA's azimuth and elevation in degrees, or x, y and z. */
#pragma once

#include "datasets/csv/sheet.h"
#include "datasets/setting_input.h"

/* In the form of the directions setting. */
char *layout_of_sheet(const Sheet *sheet, GError **error);
