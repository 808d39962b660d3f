/* Body measurements from CSV, converted to centimetres and degrees.
 *
 * A file has either a column for each measurement, named as in HUTUBS (x1, L_d5, R_theta2), and a
 * row for each listener; or, as the template does, a row for each measurement with its name and its
 * value. A pinna measurement with no side is for both ears. */
#pragma once

#include "datasets/csv/sheet.h"
#include "hrtf/anthropometry.h"

typedef struct MeasuredSubject {
    int id;        /* -1 unless its name is a whole number */
    char name[64]; /* as the table has it */
    Anthropometry anthropometry;
} MeasuredSubject;

/* An array of MeasuredSubject. Values are not checked against their ranges. The sheet's remark
 * then names what was not used. */
GArray *anthropometry_table_of(Sheet *sheet, GError **error);

/* The same, where the table may have none of CIPIC's measurements. */
GArray *other_columns_table_of(Sheet *sheet, GError **error);

/* Only its table, and those that follow it, have a ninth and a tenth pinna length. */
bool sheet_is_from_hutubs(const Sheet *sheet);

/* The one listener of a file, checked, for a model that learnt from HUTUBS's measurements or from
 * CIPIC's. *remark names what was set aside or not used, or is NULL; free it with g_free. */
bool anthropometry_read(const char *path, bool is_for_hutubs, Anthropometry *anthropometry,
                        char **remark, GError **error);
