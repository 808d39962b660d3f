/* Points with their labels, as a file or a toy shape gives them. A row of the table is a point
 * unless it is incomplete. Its columns are its labels, and then its coordinates. */
#pragma once

#include "points/scaled_points.h"

enum { POINTS_LEAST = 3, POINTS_MAX = 2000000, POINTS_MAX_DIMS = 4096, POINTS_MAX_SQUARE = 20000 };

typedef struct Label {
    const char *text; /* NULL if it is only a number */
    double value;     /* NAN if it is only a text */
} Label;

typedef struct PointTable {
    char *name;
    bool has_header;
    size_t row_count, label_count, column_count;
    const char **headings; /* [column]; empty where there is none */
    uint32_t *places;      /* [column]: its number in the file, from 1 */
    uint32_t *lines;       /* [row]: where it is in a text file, from 1; NULL for any other */
    uint32_t *numbers;     /* [row]: its number in the table that this is a part of, or NULL */
    Label *labels;         /* [row][label] */
    GStringChunk *texts;   /* that the headings and labels are in */

    ScaledPoints coordinates;
    uint32_t *rows;    /* [point]: its row */
    bool is_distances; /* it is square, with zeros down the diagonal and nothing negative */

    GPtrArray *remarks; /* on how it was read */
} PointTable;

/* With empty headings and labels, and no coordinates yet. */
PointTable *point_table_new(const char *name, size_t rows, size_t label_count, size_t dims);
void point_table_free(PointTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointTable, point_table_free)

/* Fails unless that many rows and coordinates are within the limits. */
bool point_table_check_size(const char *name, size_t rows, size_t least_rows, size_t dims,
                            GError **error);

/* Sets the coordinates. Rows with a gap are left out. Set is_distances first if they are
 * distances to other points, which must keep their zero. */
bool point_table_fill(PointTable *table, const RowSource *source, const Work *work, GError **error);

/* A new array of uint32_t: the rows that are not points. */
GArray *point_table_incomplete_rows(const PointTable *table);

/* A new text that differs if any number or label does. */
char *point_table_checksum(const PointTable *table);

static inline size_t point_table_count(const PointTable *table)
{
    return table->coordinates.points.rows;
}

/* The number of a point's row, from 1 without the header. */
static inline size_t point_table_number(const PointTable *table, size_t point)
{
    return table->numbers ? table->numbers[table->rows[point]] : table->rows[point] + 1;
}

/* Each text below is new. A name is the heading, or such as "column 3". */
char *point_table_column_name(const PointTable *table, size_t column);

/* Such as "line 5", or "row 4" where there are no lines. */
char *point_table_place(const PointTable *table, size_t row);

/* A label of any row. */
char *point_table_label(const PointTable *table, size_t row, size_t label);

/* A cell of a point, as in the file. The value is NAN if it is no number. */
char *point_table_text(const PointTable *table, size_t point, size_t column);
double point_table_value(const PointTable *table, size_t point, size_t column);

/* The first with this heading in any letter case, or else with this number in the file; SIZE_MAX if
 * there is none. */
size_t point_table_find_column(const PointTable *table, const char *text);

/* A new text that finds the column. */
char *point_table_column_handle(const PointTable *table, size_t column);
