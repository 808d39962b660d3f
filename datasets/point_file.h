/* Reading a file of points: CSV, which may be compressed, or NumPy's and MATLAB's arrays. */
#pragma once

#include "points/point_table.h"
#include "settings/settings.h"

/* The paths of the points, and of new ones to place among them. */
extern const Setting SETTING_FILE, SETTING_TRANSFORM;

extern const Setting SETTING_ARRAY, SETTING_HEADER, SETTING_COLUMNS, SETTING_LABELS;

#define POINT_FILE_SETTINGS &SETTING_ARRAY, &SETTING_HEADER, &SETTING_COLUMNS, &SETTING_LABELS

/* By POINT_FILE_SETTINGS; docs/csv.md says which columns are labels without them. With `fitted`
 * these are new points, which must have its coordinates. "-" is standard input. */
PointTable *point_file_read(const char *path, Settings settings, const PointTable *fitted,
                            const Work *work, GError **error);
