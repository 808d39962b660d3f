/* Whether the first row of a sheet of points is a header. */
#pragma once

#include "datasets/csv/column_survey.h"

typedef enum { HEADER_AUTO, HEADER_YES, HEADER_NO } HeaderChoice;

/* Sets *header_rows to 0 or 1. Fails if the row could be either. */
bool point_header_find(Sheet *sheet, HeaderChoice choice, const ColumnSurvey *columns,
                       size_t *header_rows, GError **error);

/* Whether the first cell of a column calls it a label, as id, class and subject_id do. */
bool heads_labels(const Sheet *sheet, size_t column);
