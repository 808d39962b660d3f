/* Whether the first row of a file of points is a header. */
#pragma once

#include "datasets/csv/point_file.h"

/* Sets file->header_rows. Fails if the row could be either. `is_numeric` is for each column. */
bool point_header_find(PointFile *file, HeaderChoice choice, const bool *is_numeric,
                       GError **error);

/* Whether the first cell of a column calls it a label, as id, class and subject_id do. */
bool heads_labels(const Sheet *sheet, size_t column);
