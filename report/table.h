/* A table is data. The screen, the commands and the exports each draw it in their own way. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SIGNIFICANT_P 0.05

/* What a piece of text means, which each back end shows as it can. */
typedef enum {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_FAINT,
    TONE_GOOD,
    TONE_BAD,
    TONE_ACCENT,
    TONE_COUNT
} Tone;

/* Which figure of a result a cell shows. The texts live for ever. */
typedef struct FigureLink {
    const char *method; /* NULL if it shows none */
    const char *less;   /* the second method of a difference, or NULL */
    const char *key, *column;
    size_t count;
} FigureLink;

typedef struct Cell {
    char *text;
    Tone tone;
    bool is_figure; /* ours, so it needs no guarding from spreadsheets */
    char *margin;   /* optional: half the width of the figure's interval */
    char *number;   /* optional: what programs get in place of the text */
    FigureLink link;
} Cell;

typedef struct Table {
    char *title;
    const char *name; /* optional and interned: for asking for it, and for its label in LaTeX */
    GPtrArray *rows;  /* of arrays of Cell: none, or the header and rows that may be shorter */
    GPtrArray *notes;
    size_t text_columns; /* the first so many are flush left, and the rest flush right */
    bool is_ranking;     /* so a row that is too wide for a terminal takes two lines */
} Table;

Table *table_new(const char *title_format, ...) G_GNUC_PRINTF(1, 2);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_start_row(Table *table);

/* Starts a row of plain texts. */
void table_headings(Table *table, const char *const *headings, size_t count);
#define TABLE_HEADINGS(table, ...)                                                                 \
    table_headings(table, (const char *const[]){__VA_ARGS__},                                      \
                   G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))

/* Starts a row with its first cell. */
void table_row(Table *table, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

void table_text(Table *table, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* NAN leaves the cell empty. A change always has its sign. */
void table_figure(Table *table, Tone tone, int decimals, double value);
void table_change(Table *table, Tone tone, int decimals, double value);

/* The same with an interval of +/- `margin`, which may be NAN. */
void table_interval(Table *table, Tone tone, int decimals, double value, double margin);
void table_change_interval(Table *table, Tone tone, int decimals, double value, double margin);

/* A change with its interval, and a star if p is below 0.05. */
void table_tested_change(Table *table, Tone tone, int decimals, double value, double margin,
                         double p);

/* 0.214, 0.012* or <0.001* for people, with a star below 0.05, and the number for programs. */
void table_p(Table *table, Tone tone, double p);

/* With all the digits of single precision. */
void table_exact(Table *table, double value);

/* Says what the last cell shows. */
void table_link(Table *table, FigureLink link);

/* Adds a column with the same text in every row. */
void table_append_column(Table *table, const char *heading, const char *text);

void table_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

size_t table_columns(const Table *table);

/* An empty cell past the end of a row. */
const Cell *table_cell(const Table *table, size_t row, size_t column);

/* In terminal columns: the widest text, and the widest margin, which is 0 if there is none. */
typedef struct ColumnWidth {
    size_t text, margin;
} ColumnWidth;

ColumnWidth table_column_width(const Table *table, size_t column);

bool table_has_margins(const Table *table);

/* Whether there are rows below the header, and none has anything in this column. */
bool table_column_is_empty(const Table *table, size_t column);

/* A copy in which the margins stand in a row of their own, under their figures. */
Table *table_with_margin_rows(const Table *table);

/* A copy of the text columns, and of the others from `first` up to `end`. */
Table *table_slice(const Table *table, size_t first, size_t end);

/* A copy without the columns that are empty below the header. */
Table *table_without_empty_columns(const Table *table);

/* A copy for CSV and JSON. Every figure is a plain number, and margins have a column of their own,
 * with "_margin" after the heading. */
Table *table_for_programs(const Table *table);
