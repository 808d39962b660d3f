/* Which columns of a file of points are coordinates, and which are labels. */
#pragma once

#include "datasets/csv/point_file.h"

/* Sets the file's header_rows, coordinate_columns and label_columns. */
bool point_columns_find(PointFile *file, const PointOptions *options, GError **error);
