/* A CSV file as people save it: with commas, semicolons, tabs, bars or spaces, a decimal point or
 * comma, a byte-order mark, a title above the header, and empty rows and columns. It is UTF-8. */
#pragma once

#include "base/error.h"

enum { SHEET_MAX_MEGABYTES = 1000 };

typedef struct Sheet {
    char *path; /* for messages */
    size_t rows, columns;
    const char **cells; /* [row][column], trimmed */
    double *numbers;    /* likewise; NAN where a cell is not a finite number */
    size_t *lines;      /* where each row is in the file, from 1 */
    GStringChunk *text;
} Sheet;

/* "-" is standard input. There is at least one row. */
Sheet *sheet_read(const char *path, GError **error);
Sheet *sheet_parse(const char *text, size_t size, const char *path, GError **error);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

const char *sheet_cell(const Sheet *sheet, size_t row, size_t column);
double sheet_number(const Sheet *sheet, size_t row, size_t column);

/* Empty, or a word for that such as NaN or n/a. */
bool sheet_is_blank(const Sheet *sheet, size_t row, size_t column);

/* Whether a cell is `word`, apart from letter case, spaces, punctuation and a unit in brackets. */
bool sheet_cell_is(const Sheet *sheet, size_t row, size_t column, const char *word);

/* The column whose first cell is `word` in that sense, or SIZE_MAX. Two such columns are an error.
 */
bool sheet_find_column(const Sheet *sheet, const char *word, size_t *column, GError **error);

/* Fails with the file, the row's line and the message. */
bool sheet_fail(const Sheet *sheet, size_t row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
