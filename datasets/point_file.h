/* Reading a file of points: CSV, which may be compressed, or NumPy's and MATLAB's arrays. */
#pragma once

#include "points/point_table.h"
#include "settings/settings.h"

extern const Setting SETTING_FILE, SETTING_ARRAY, SETTING_HEADER, SETTING_COLUMNS, SETTING_LABELS;

#define POINT_FILE_SETTINGS &SETTING_ARRAY, &SETTING_HEADER, &SETTING_COLUMNS, &SETTING_LABELS

/* By POINT_FILE_SETTINGS; docs/csv.md says which columns are labels without them. With `fitted`
 * these are new points, which must have its coordinates. "-" is standard input. */
PointTable *point_file_read(const char *path, Settings settings, const PointTable *fitted,
                            const Work *work, GError **error);
