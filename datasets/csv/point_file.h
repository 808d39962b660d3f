/* A CSV of points: a row a point, with an optional header and any label columns. */
#pragma once

#include "base/matrix.h"
#include "datasets/csv/sheet.h"

enum { POINTS_MAX = 2000000, POINTS_MAX_DIMS = 4096 };

typedef struct PointFile {
    Sheet *sheet;
    size_t header_rows;    /* 0 or 1 */
    GArray *label_columns; /* of size_t */
    Matrix points;         /* centred, and in units of `scale` */
    double scale;
} PointFile;

/* A column is a label if it is mostly text, has a name such as id or class, or is in `labels`:
 * names or numbers from 1, with commas between. That may be NULL. */
PointFile *point_file_read(const char *path, const char *labels, GError **error);

/* Takes the sheet. */
PointFile *point_file_of(Sheet *sheet, const char *labels, GError **error);

void point_file_free(PointFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointFile, point_file_free)
