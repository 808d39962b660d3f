#include "datasets/csv/anthropometry_form.h"

#include <string.h>

/* A database's folder may hold other large tables, which are not searched to their ends. */
enum { ROWS_SEARCHED = 100 };

void anthropometry_form_clear(AnthropometryForm *form)
{
    g_free(form->headings);
    g_free(form->roles);
}

static size_t feature_at(const Sheet *sheet, size_t row, size_t column)
{
    return sheet_has_number(sheet, row, column)
               ? NAMES_NOTHING
               : feature_name_of(sheet_cell(sheet, row, column)).feature;
}

/* There is none beyond the last row or column. */
static bool has_quantity(const Sheet *sheet, size_t row, size_t column)
{
    return row < sheet->rows && column < sheet->columns &&
           !isnan(quantity_of(sheet_cell(sheet, row, column), sheet->decimal_mark).value);
}

/* A measurement in the first row is a heading if its value is below it, and not beside it. */
size_t feature_names_column(const Sheet *sheet)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        if (feature_at(sheet, 0, column) < EAR_FEATURES && has_quantity(sheet, 1, column))
            return SIZE_MAX;
    }
    for (size_t column = 0; column < sheet->columns; column++) {
        const Heading heading = sheet_heading(sheet, 0, column);
        if (heading_is(&heading, "measure"))
            return column;
        for (size_t row = 0; row < MIN(sheet->rows, ROWS_SEARCHED); row++) {
            if (feature_at(sheet, row, column) < EAR_FEATURES &&
                (row > 0 || (sheet->rows == 1 && sheet->columns == 2) ||
                 has_quantity(sheet, 0, column + 1)))
                return column;
        }
    }
    return SIZE_MAX;
}

/* Row names stand for the subjects' if no column does, unless they are numbers. */
static void find_by_columns(const Sheet *sheet, AnthropometryForm *form)
{
    bool has_subjects = false;
    for (size_t column = 0; column < sheet->columns; column++) {
        const FeatureName *heading = &form->headings[column];
        if (names_feature(heading))
            form->roles[column] = ROLE_VALUES;
        if (heading->feature == NAMES_SUBJECT)
            form->roles[column] = has_subjects ? ROLE_OTHER : ROLE_SUBJECTS;
        form->has_anthropometry |= names_feature(heading);
        has_subjects |= heading->feature == NAMES_SUBJECT;
    }
    if (!has_subjects && !*sheet_cell(sheet, 0, 0) && sheet->rows > 1 &&
        !sheet_has_number(sheet, 1, 0))
        form->roles[0] = ROLE_SUBJECTS;
}

/* Where no heading says which column has the values, only one after the names may have numbers. */
static bool find_sole_values(const Sheet *sheet, AnthropometryForm *form, GError **error)
{
    size_t values = SIZE_MAX;
    for (size_t row = form->header_rows; row < sheet->rows; row++) {
        for (size_t column = form->names + 1; column < sheet->columns; column++) {
            if (column == values || !has_quantity(sheet, row, column))
                continue;
            if (values != SIZE_MAX)
                return sheet_fail(sheet, row, error,
                                  "'%.40s' is a second value; give one, with a decimal point, or "
                                  "name the columns measure, left and right",
                                  sheet_cell(sheet, row, column));
            values = column;
        }
    }
    if (values == SIZE_MAX)
        values = form->names + 1;
    if (values == sheet->columns)
        return sheet_fail(sheet, 0, error,
                          "no body measurement has a value; put each after its name and a comma");
    form->roles[values] = ROLE_VALUES;
    const Heading *heading = &form->headings[values].heading;
    const char *text = form->header_rows ? sheet_cell(sheet, 0, values) : "";
    if ((strpbrk(text, "([") || strstr(text, " in ")) && !heading_has_unit(heading) &&
        !heading->sides)
        return sheet_fail(sheet, 0, error, "'%.40s' names no known unit; give mm, cm, m or in",
                          text);
    return true;
}

static bool find_by_rows(const Sheet *sheet, AnthropometryForm *form, GError **error)
{
    bool has_values = false;
    for (size_t column = 0; column < sheet->columns; column++) {
        const Heading *heading = &form->headings[column].heading;
        if (column == form->names)
            form->roles[column] = ROLE_NAMES;
        else if (heading_is(heading, "value values") || heading_only_qualifies(heading))
            form->roles[column] = ROLE_VALUES;
        else if (heading_is(heading, "name howtotakeit"))
            form->roles[column] = ROLE_HELP;
        has_values |= form->roles[column] == ROLE_VALUES;
    }
    return has_values || find_sole_values(sheet, form, error);
}

/* A Series is headed by its name or by 0, and by nothing or the index's name above the names. */
static bool has_header(const Sheet *sheet, size_t names)
{
    if (names == SIZE_MAX)
        return true;
    const FeatureName name = feature_name_of(sheet_cell(sheet, 0, names));
    return name.feature > NAMES_HUTUBS_EXTRA &&
           (!*name.heading.name || heading_is(&name.heading, "measure index") ||
            !has_quantity(sheet, 0, names + 1));
}

bool anthropometry_form_find(const Sheet *sheet, AnthropometryForm *form, GError **error)
{
    const size_t names = feature_names_column(sheet);
    *form = (AnthropometryForm){.names = names,
                                .has_anthropometry = names != SIZE_MAX,
                                .header_rows = has_header(sheet, names),
                                .headings = g_new0(FeatureName, sheet->columns),
                                .roles = g_new0(Role, sheet->columns)};
    for (size_t column = 0; column < sheet->columns; column++) {
        form->headings[column] =
            feature_name_of(form->header_rows ? sheet_cell(sheet, 0, column) : "");
        form->roles[column] =
            heading_is(&form->headings[column].heading, UNIT_HEADINGS) ? ROLE_UNITS : ROLE_OTHER;
    }
    if (names != SIZE_MAX)
        return find_by_rows(sheet, form, error);
    find_by_columns(sheet, form);
    return true;
}
