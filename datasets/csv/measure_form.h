/* The form of a table of body measurements: what each of its columns holds. */
#pragma once

#include "datasets/csv/measure_names.h"
#include "datasets/csv/sheet.h"

typedef enum { ROLE_VALUES, ROLE_NAMES, ROLE_SUBJECTS, ROLE_UNITS, ROLE_HELP, ROLE_OTHER } Role;

typedef struct MeasureForm {
    size_t names;          /* see measure_names_column */
    size_t header_rows;    /* 0 or 1 */
    MeasureName *headings; /* [column]; they name nothing if there is no header */
    Role *roles;           /* [column] */
    bool has_measures;     /* any of CIPIC's */
} MeasureForm;

/* The column of the measurements' names if there is a row for each measurement, and otherwise
 * SIZE_MAX. */
size_t measure_names_column(const Sheet *sheet);

/* Clear the form even if this fails. */
bool measure_form_find(const Sheet *sheet, MeasureForm *form, GError **error);
void measure_form_clear(MeasureForm *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MeasureForm, measure_form_clear)
