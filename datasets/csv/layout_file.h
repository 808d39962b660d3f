/* A CSV of loudspeaker directions: SOFA's azimuth and elevation in degrees, or x, y and z. */
#pragma once

#include "datasets/csv/sheet.h"
#include "study/setting.h"

/* In the form of the directions setting. */
char *layout_of_sheet(const Sheet *sheet, GError **error);

/* setting_parse for what a user types: the layout may also be a file, which sets the directions,
 * and directions make it the given layout. */
bool setting_take(const Setting *setting, const char *text, Settings *settings, GError **error);
