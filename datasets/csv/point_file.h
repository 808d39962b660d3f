/* A CSV of points: a row a point, with an optional header and any label columns. */
#pragma once

#include "base/matrix.h"
#include "datasets/csv/sheet.h"

enum { POINTS_MAX = 2000000, POINTS_MAX_DIMS = 4096 };

typedef enum { HEADER_AUTO, HEADER_YES, HEADER_NO } HeaderChoice;

/* A list has names, numbers from 1 or ranges such as 2-5, with commas between. It may be NULL. */
typedef struct PointOptions {
    HeaderChoice header;
    const char *labels;  /* a list of columns that are not coordinates */
    const char *columns; /* a list of the coordinates, which makes labels of all the rest */
    bool standardizes;   /* gives each coordinate a standard deviation of 1 */
} PointOptions;

typedef struct PointFile {
    Sheet *sheet;       /* its remark names the labels, and what was skipped */
    size_t header_rows; /* 0 or 1 */
    GArray *coordinate_columns, *label_columns; /* of size_t: the sheet's, in the file's order */

    /* [point][coordinate]. scale * (points + remainders) is the file's value less its column's
     * median, standardized if asked, or else in one unit. The remainders are what a float rounds
     * away. */
    Matrix points, remainders;
    double scale; /* a power of two */
} PointFile;

/* NULL options are the defaults. docs/csv.md says which columns are then labels. */
PointFile *point_file_read(const char *path, const PointOptions *options, GError **error);

/* Takes the sheet. */
PointFile *point_file_of(Sheet *sheet, const PointOptions *options, GError **error);

void point_file_free(PointFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointFile, point_file_free)

/* The heading of one of the sheet's columns, or such as "column 3". Free it with g_free. */
char *point_file_column_name(const PointFile *file, size_t column);

/* Where the point is in the file, from 1. */
size_t point_file_line(const PointFile *file, size_t point);

/* A point's cell in one of the sheet's columns, exactly as in the file. NAN if it is no number. */
const char *point_file_text(const PointFile *file, size_t point, size_t column);
double point_file_value(const PointFile *file, size_t point, size_t column);
