/* Which row of an anthropometry table each file's path points to, where it points to just one. */
#pragma once

#include "datasets/csv/anthropometry_table.h"

typedef struct RowClaim {
    const MeasuredSubject *row; /* NULL if none */
    const char *doubt;          /* why there is none; a literal */
    bool is_exact;              /* the file is named just as the row is */
    size_t series; /* shared by files that only a bare number tells apart, as anna_1; else 0 */
} RowClaim;

/* One for each of `paths`, which start from the database's folder and have no ending. Several files
 * may claim one row. Free with g_free. */
RowClaim *row_claims_new(const GPtrArray *paths, const GArray *table);

/* What the paths of one subject's measured and simulated sets, such as HUTUBS has, have in common.
 * NULL if the path is not of that kind. Free with g_free. */
char *path_without_method(const char *path);

/* Whether two paths differ only in a sampling rate. */
bool paths_differ_by_rate(const char *first, const char *second);
