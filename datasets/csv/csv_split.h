/* Splitting CSV text at a known separator: RFC 4180, with any line ending. */
#pragma once

#include "datasets/csv/csv_records.h"

/* Takes the text, and splits it from `start` up to the NUL at `size`. Sets *open_line to that of a
 * quotation mark that is never closed, or to 0. Cancelled work leaves records out. */
CsvRecords *csv_split(char separator, char *text, size_t start, size_t size, const Work *work,
                      size_t *open_line);
