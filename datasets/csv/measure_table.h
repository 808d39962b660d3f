/* Body measures from CSV, in centimetres and degrees.
 *
 * A file has either a column for each measure, named as in HUTUBS (x1, L_d5, R_theta2), and a row
 * for each listener; or, as the template does, a row for each measure with its name and its value.
 * A pinna measure with no side is for both ears. */
#pragma once

#include "datasets/csv/sheet.h"
#include "hrtf/anthropometry.h"

typedef struct MeasuredSubject {
    int id;        /* -1 if it has none, or a name */
    char name[64]; /* as the table has it */
    Anthropometry measures;
} MeasuredSubject;

/* An array of MeasuredSubject. Values are not checked against their ranges. */
GArray *measure_table_of(const Sheet *sheet, GError **error);

/* Only its table has a ninth pinna length. */
bool sheet_is_from_hutubs(const Sheet *sheet);

/* The one listener of a file, checked. HUTUBS takes five measures in its own way; unless
 * `keeps_hutubs_ways`, a row of its table loses them and *remark says so. */
bool measures_read(const char *path, bool keeps_hutubs_ways, Anthropometry *measures, char **remark,
                   GError **error);
