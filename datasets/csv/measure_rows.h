/* One listener with a row for each measure, as in the template or a pandas Series. */
#pragma once

#include "datasets/csv/measure_table.h"

/* `names` is the column of the measures' names. */
bool measure_rows_read(Sheet *sheet, size_t names, bool is_checked, MeasuredSubject *subject,
                       GError **error);
