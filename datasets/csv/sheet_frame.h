/* Finding the table among a file's records: its rows, its columns and the forms of its header. */
#pragma once

#include "datasets/csv/sheet.h"

/* A step of sheet_read. Sets the rows, columns, records, sources and preamble from sheet->split. */
bool sheet_find_frame(Sheet *sheet, GError **error);
