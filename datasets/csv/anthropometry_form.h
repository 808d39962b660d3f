/* The form of a table of body measurements: what each of its columns holds. */
#pragma once

#include "datasets/csv/feature_names.h"
#include "datasets/csv/sheet.h"

typedef enum { ROLE_VALUES, ROLE_NAMES, ROLE_SUBJECTS, ROLE_UNITS, ROLE_HELP, ROLE_OTHER } Role;

typedef struct AnthropometryForm {
    size_t names;           /* see feature_names_column */
    size_t header_rows;     /* 0 or 1 */
    FeatureName *headings;  /* [column]; they name nothing if there is no header */
    Role *roles;            /* [column] */
    bool has_anthropometry; /* any of CIPIC's */
} AnthropometryForm;

/* The column of the measurements' names if there is a row for each measurement, and otherwise
 * SIZE_MAX. */
size_t feature_names_column(const Sheet *sheet);

/* Clear the form even if this fails. */
bool anthropometry_form_find(const Sheet *sheet, AnthropometryForm *form, GError **error);
void anthropometry_form_clear(AnthropometryForm *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AnthropometryForm, anthropometry_form_clear)
