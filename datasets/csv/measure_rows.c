#include "datasets/csv/measure_rows.h"

#include "datasets/csv/measure_cell.h"

#include <string.h>

typedef enum { ROLE_OTHER, ROLE_NAMES, ROLE_VALUES, ROLE_UNITS, ROLE_HELP } Role;

typedef struct Form {
    Sheet *sheet;
    size_t names, header_rows;
    Role *roles;     /* [column] */
    bool *is_unused; /* [column] */
    bool is_checked;
} Form;

static bool has_quantity(const Sheet *sheet, size_t row, size_t column)
{
    return !isnan(quantity_of(sheet_cell(sheet, row, column), sheet->decimal_mark).value);
}

/* A Series is headed by its name or by 0, and by nothing or the index's name above the names. */
static bool has_header(const Sheet *sheet, size_t names)
{
    const MeasureName name = measure_name_of(sheet_cell(sheet, 0, names));
    if (name.measure <= NAMES_HUTUBS_EXTRA)
        return false;
    if (sheet->has_sure_header || !*name.heading.name || heading_is(&name.heading, "measure index"))
        return true;
    for (size_t column = names + 1; column < sheet->columns; column++) {
        if (has_quantity(sheet, 0, column))
            return false;
    }
    return true;
}

static Role role_by_heading(const Heading *heading)
{
    if (heading_is(heading, "value values") || heading_only_qualifies(heading))
        return ROLE_VALUES;
    if (heading_is(heading, UNIT_HEADINGS))
        return ROLE_UNITS;
    return heading_is(heading, "name howtotakeit") ? ROLE_HELP : ROLE_OTHER;
}

/* The first row with a quantity in the column, or SIZE_MAX. */
static size_t first_quantity(const Form *form, size_t column)
{
    for (size_t row = form->header_rows; row < form->sheet->rows; row++) {
        if (has_quantity(form->sheet, row, column))
            return row;
    }
    return SIZE_MAX;
}

/* Where no heading says which column has the values, only one after the names may have numbers. */
static bool find_sole_values(Form *form, GError **error)
{
    const Sheet *sheet = form->sheet;
    size_t values = SIZE_MAX;
    for (size_t column = form->names + 1; column < sheet->columns; column++) {
        const size_t row = first_quantity(form, column);
        if (row != SIZE_MAX && values != SIZE_MAX)
            return sheet_fail(sheet, row, error,
                              "'%.40s' is a second value; give one, with a decimal point, or head "
                              "the columns measure, left and right",
                              sheet_cell(sheet, row, column));
        if (row != SIZE_MAX)
            values = column;
    }
    if (values == SIZE_MAX && form->names + 1 == sheet->columns)
        return sheet_fail(sheet, 0, error,
                          "no measure has a value; put each after its name and a comma");
    if (values == SIZE_MAX)
        values = form->names + 1;
    const Heading heading = sheet_heading(sheet, 0, values);
    if (form->header_rows && strpbrk(sheet_cell(sheet, 0, values), "([") &&
        !heading_has_unit(&heading) && !heading.sides)
        return sheet_fail(sheet, 0, error, "'%.40s' names no known unit; give mm, cm, m or in",
                          sheet_cell(sheet, 0, values));
    form->roles[values] = ROLE_VALUES;
    return true;
}

static bool find_roles(Form *form, GError **error)
{
    bool has_values = false;
    for (size_t column = 0; form->header_rows && column < form->sheet->columns; column++) {
        const Heading heading = sheet_heading(form->sheet, 0, column);
        form->roles[column] = role_by_heading(&heading);
        has_values |= column != form->names && form->roles[column] == ROLE_VALUES;
    }
    form->roles[form->names] = ROLE_NAMES;
    return has_values || find_sole_values(form, error);
}

/* 15,9 in a file of commas falls into two cells. */
static bool may_be_decimals(const Form *form, size_t row, size_t column)
{
    const Sheet *sheet = form->sheet;
    return sheet->split->separator == ',' && column > 0 && form->roles[column - 1] == ROLE_VALUES &&
           sheet_has_integer(sheet, row, column - 1) &&
           g_ascii_isdigit(*sheet_cell(sheet, row, column)) && has_quantity(sheet, row, column) &&
           !strchr(sheet_cell(sheet, row, column), '.');
}

/* Any cell beside the value may give its unit or its side. */
static bool qualify_by(const Form *form, size_t column, MeasureCell *cell, GError **error)
{
    const Sheet *sheet = form->sheet;
    const char *text = sheet_cell(sheet, cell->row, column);
    const Role role = form->roles[column];
    if (role == ROLE_NAMES || role == ROLE_VALUES || cell_is_blank(text))
        return true;
    if (may_be_decimals(form, cell->row, column))
        return sheet_fail(sheet, cell->row, error,
                          "'%s,%.40s' may be one number with a decimal comma; write the value with "
                          "a decimal point",
                          sheet_cell(sheet, cell->row, column - 1), text);
    Heading heading = heading_of(text);
    if (role == ROLE_UNITS && !sheet_units(sheet, cell->row, column, &heading.units, error))
        return false;
    if (heading_only_qualifies(&heading))
        return measure_cell_qualify(sheet, cell, &heading, error);
    form->is_unused[column] |= role == ROLE_OTHER;
    return true;
}

static bool take_value(const Form *form, MeasureCell cell, MeasuredSubject *subject, GError **error)
{
    const Sheet *sheet = form->sheet;
    if (cell.name.measure == NAMES_NOTHING)
        return sheet_fail(sheet, cell.row, error,
                          "'%.40s' is not a measure; remove the line, or use a name from "
                          "personalize --template",
                          sheet_cell(sheet, cell.row, form->names));
    for (size_t column = 0; names_measure(&cell.name) && column < sheet->columns; column++) {
        if (!qualify_by(form, column, &cell, error))
            return false;
    }
    const Heading heading = form->header_rows ? sheet_heading(sheet, 0, cell.column) : (Heading){0};
    return measure_cell_check_kind(sheet, &cell, error) &&
           measure_cell_qualify(sheet, &cell, &heading, error) &&
           measure_cell_take(sheet, &cell, subject, error);
}

static bool take_row(const Form *form, size_t row, MeasuredSubject *subject, GError **error)
{
    Sheet *sheet = form->sheet;
    const char *text = sheet_cell(sheet, row, form->names);
    MeasureCell cell = {.row = row, .name = measure_name_of(text), .is_checked = form->is_checked};
    bool has_value = false, has_stray = false;
    for (cell.column = 0; cell.column < sheet->columns; cell.column++) {
        if (form->roles[cell.column] != ROLE_VALUES)
            has_stray |= cell.column > form->names && has_quantity(sheet, row, cell.column);
        else if (!cell_is_blank(sheet_cell(sheet, row, cell.column))) {
            has_value = true;
            if (!take_value(form, cell, subject, error))
                return false;
        }
    }
    const bool is_extra = cell.name.measure == NAMES_HUTUBS_EXTRA;
    if (has_value ? is_extra : has_stray || cell.name.measure == NAMES_NOTHING)
        sheet_remark(sheet, "line %zu is not used", sheet_line(sheet, row));
    return true;
}

bool measure_rows_read(Sheet *sheet, size_t names, bool is_checked, MeasuredSubject *subject,
                       GError **error)
{
    g_autofree Role *roles = g_new0(Role, sheet->columns);
    g_autofree bool *is_unused = g_new0(bool, sheet->columns);
    Form form = {.sheet = sheet,
                 .names = names,
                 .header_rows = has_header(sheet, names),
                 .roles = roles,
                 .is_unused = is_unused,
                 .is_checked = is_checked};
    if (!find_roles(&form, error))
        return false;
    *subject = measured_subject_new();
    for (size_t row = form.header_rows; row < sheet->rows; row++) {
        if (!take_row(&form, row, subject, error))
            return false;
    }
    sheet_remark_on_columns(sheet, "not used", is_unused, form.header_rows);
    return true;
}
