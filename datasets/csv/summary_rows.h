/* Rows that sum up a table: a spreadsheet's totals and means, or those of pandas' describe(). A
 * name alone never makes a row one, since SD is also South Dakota: its numbers must show it too. */
#pragma once

#include "datasets/csv/sheet.h"

/* The first of those that end the rows from `first`, or sheet->rows if there is none. */
size_t sheet_summaries_start(const Sheet *sheet, size_t first);

/* Fails on one at the top or the bottom of the rows from `first`. Totals or means with no name are
 * looked for only if `by_sums`, since round numbers such as angles add up by chance. */
bool sheet_refuse_summaries(const Sheet *sheet, size_t first, bool by_sums, GError **error);
