/* A table from a CSV file, as people and programs save it. docs/csv.md gives the rules. */
#pragma once

#include "datasets/csv/csv_records.h"
#include "datasets/csv/heading.h"
#include "datasets/csv/number.h"

#include <math.h>

enum { SHEET_MAX_COLUMNS = 50000 };

/* Titles, comments and empty rows and columns are not among its rows and columns. */
typedef struct Sheet {
    char *path; /* for messages */
    size_t rows, columns;
    CsvRecord *records; /* [row] */
    size_t *sources;    /* [column]: which of a record's fields it is */
    char decimal_mark;
    GString *preamble; /* the titles and comments, a line each */
    GString *remark;   /* what of the file was not used; empty if all was */

    CsvRecords *split;
    char *made_header; /* the first row if it was put together, and so is surely a header */
} Sheet;

/* "-" is standard input. There is at least one row. */
Sheet *sheet_read(const char *path, GError **error);
Sheet *sheet_parse(const char *text, size_t size, const char *path, GError **error);

/* Takes the bytes. */
Sheet *sheet_of(GString *bytes, const char *path, const Work *work, GError **error);

void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Trimmed, and valid UTF-8. */
static inline const char *sheet_cell(const Sheet *sheet, size_t row, size_t column)
{
    return csv_field(&sheet->records[row], sheet->sources[column]);
}

/* NAN where a cell is not a finite number. */
static inline double sheet_number(const Sheet *sheet, size_t row, size_t column)
{
    return number_alone(sheet_cell(sheet, row, column), sheet->decimal_mark).value;
}

static inline bool sheet_has_number(const Sheet *sheet, size_t row, size_t column)
{
    return !isnan(sheet_number(sheet, row, column));
}

/* Where a row and a column are in the file, from 1. */
static inline size_t sheet_line(const Sheet *sheet, size_t row)
{
    return sheet->records[row].line;
}

static inline size_t sheet_place(const Sheet *sheet, size_t column)
{
    return sheet->sources[column] + 1;
}

/* The place of the last column. */
static inline size_t sheet_width(const Sheet *sheet)
{
    return sheet_place(sheet, sheet->columns - 1);
}

/* The quick way through a row: sets sheet_width values, so a column's is at its source. */
void sheet_row_numbers(const Sheet *sheet, size_t row, double *values);

/* Empty, or a word for that such as NaN or n/a. */
bool cell_is_blank(const char *text);

/* Whether the cell is a number with no decimal mark or exponent. */
bool sheet_has_integer(const Sheet *sheet, size_t row, size_t column);

/* Whether no other cell of its column has the same text. */
bool sheet_cell_is_unique(const Sheet *sheet, size_t row, size_t column);

Heading sheet_heading(const Sheet *sheet, size_t row, size_t column);

/* The column whose first cell has one of `names` (see heading_is), or SIZE_MAX. Fails on two. */
bool sheet_find_column(const Sheet *sheet, const char *names, size_t *column, GError **error);

#define UNIT_HEADINGS "unit units einheit unite unit\u00e9 unidad"

/* A cell of a column of units. Fails unless it is blank or a unit. */
bool sheet_units(const Sheet *sheet, size_t row, size_t column, Units *units, GError **error);

/* A cell in centimetres or degrees. A unit in the cell comes before the one in `units`. */
bool sheet_quantity(const Sheet *sheet, size_t row, size_t column, UnitKind kind, Units units,
                    double *value, GError **error);

/* Adds a clause to the remark. */
void sheet_remark(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds "what a, b, c", with the first few of the texts, unless there is none. */
void sheet_remark_on_list(Sheet *sheet, const char *what, const GPtrArray *texts);

/* The same with the columns that are marked. */
void sheet_remark_on_columns(Sheet *sheet, const char *what, const bool *is_marked,
                             bool has_header);

/* Fails with the file, the row's line and the message. */
bool sheet_fail(const Sheet *sheet, size_t row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
