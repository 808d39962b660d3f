/* Settling a file's decimal mark. */
#pragma once

#include "datasets/csv/sheet.h"

/* A step of sheet_read. Fails if the marks are mixed, or if 1,250 or 1.250 could be either of two
 * numbers. */
bool sheet_find_decimal_mark(Sheet *sheet, GError **error);
