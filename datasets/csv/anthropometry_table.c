/* Both forms of table are read alike: a value is what its column's heading and the words in its row
 * say between them. One of the two names the measurement, and either may give a side or a unit. */
#include "datasets/csv/anthropometry_table.h"

#include "base/intern.h"
#include "datasets/csv/anthropometry_form.h"
#include "datasets/csv/summary_rows.h"
#include "hrtf/other_columns.h"

#include <string.h>

typedef struct TableReader {
    Sheet *sheet;
    const AnthropometryForm *form;
    bool is_checked; /* there must be one listener, with values within their ranges */
    bool *is_unused; /* [column] */
    size_t row;
    MeasuredSubject *subject;
} TableReader;

static bool add_qualifier(const TableReader *reading, Heading *heading, const Heading *qualifier,
                          GError **error)
{
    bool clashes = heading->sides && qualifier->sides && heading->sides != qualifier->sides;
    heading->sides |= qualifier->sides;
    for (UnitKind kind = 0; kind < UNIT_KINDS; kind++) {
        const double size = qualifier->units.size[kind];
        if (size == 0)
            continue;
        clashes |= heading->units.size[kind] != 0 && heading->units.size[kind] != size;
        heading->units.size[kind] = size;
    }
    return !clashes || sheet_fail(reading->sheet, reading->row, error,
                                  "a value is given two different units or sides; keep one");
}

/* Whether the cell is just after a value, and has no heading to say that it is something else. */
static bool trails_value(const TableReader *reading, size_t column)
{
    return column > 0 && reading->form->roles[column - 1] == ROLE_VALUES &&
           (!reading->form->header_rows || !*sheet_cell(reading->sheet, 0, column));
}

/* 15,9 in a file of commas falls into two cells. */
static bool may_be_decimals(const TableReader *reading, size_t column)
{
    const Sheet *sheet = reading->sheet;
    const char *text = sheet_cell(sheet, reading->row, column);
    return sheet->split->separator == ',' && column > 0 &&
           reading->form->roles[column - 1] == ROLE_VALUES && reading->form->names != SIZE_MAX &&
           sheet_has_integer(sheet, reading->row, column - 1) && !strchr(text, '.') &&
           !isnan(quantity_of(text, '.').value);
}

static void take_name(const TableReader *reading, size_t column)
{
    const double id = sheet_number(reading->sheet, reading->row, column);
    MeasuredSubject *subject = reading->subject;
    subject->id = id >= 0 && id < G_MAXINT && id == floor(id) ? (int)id : -1;
    g_strlcpy(subject->name, sheet_cell(reading->sheet, reading->row, column),
              sizeof subject->name);
}

/* A cell that is no value may give a unit or a side to those in its row. */
static bool take_words(const TableReader *reading, size_t column, Heading *said, GError **error)
{
    const Sheet *sheet = reading->sheet;
    const char *text = sheet_cell(sheet, reading->row, column);
    const Role role = reading->form->roles[column];
    if (role == ROLE_SUBJECTS)
        take_name(reading, column);
    if (role == ROLE_SUBJECTS || role == ROLE_NAMES || role == ROLE_VALUES || cell_is_blank(text))
        return true;
    if (may_be_decimals(reading, column))
        return sheet_fail(sheet, reading->row, error,
                          "'%s,%.40s' may be one number with a decimal comma; write the value with "
                          "a decimal point",
                          sheet_cell(sheet, reading->row, column - 1), text);
    Heading heading = heading_of(text);
    if ((role == ROLE_UNITS || (trails_value(reading, column) && !heading.sides)) &&
        !sheet_units(sheet, reading->row, column, &heading.units, error))
        return false;
    /* Beside a listener's whole row, "M" or "right" is more likely a sex or a hand. */
    if (heading_only_qualifies(&heading) &&
        (role == ROLE_UNITS || reading->form->names != SIZE_MAX))
        return add_qualifier(reading, said, &heading, error);
    /* In a database's table, d9 and d10 are expected: they show its convention. */
    const bool is_expected =
        !reading->is_checked && reading->form->headings[column].feature == NAMES_HUTUBS_EXTRA;
    reading->is_unused[column] |= role == ROLE_OTHER && !is_expected;
    return true;
}

static bool put_in_slot(const TableReader *reading, size_t slot, double value, GError **error)
{
    double *held = &reading->subject->anthropometry.slots[slot];
    g_autoptr(GError) cause = NULL;
    if (reading->is_checked && !slot_check(slot, value, &cause))
        return sheet_fail(reading->sheet, reading->row, error, "%s", cause->message);
    if (fabs(*held - value) > 1e-9) {
        g_autofree char *symbol = slot_symbol(slot);
        return sheet_fail(reading->sheet, reading->row, error,
                          "%s is given twice, as %g and as %g; keep one", symbol, *held, value);
    }
    *held = value;
    return true;
}

static bool is_for_ear(const Heading *heading, Ear ear)
{
    return heading->sides != (ear == EAR_LEFT ? SIDE_RIGHT : SIDE_LEFT);
}

/* A unit beside the measurement's own name must be of its kind. `shared` is also said of others. */
static bool take_value(const TableReader *reading, size_t column, FeatureName name,
                       const Heading *shared, GError **error)
{
    const Sheet *sheet = reading->sheet;
    const UnitKind kind = name.feature >= PINNA_ROTATION ? KIND_ANGLE : KIND_LENGTH;
    if (heading_has_unit(&name.heading) && name.heading.units.size[kind] == 0)
        return sheet_fail(sheet, reading->row, error,
                          "%s has a unit of the wrong kind; give it in %s",
                          FEATURES[name.feature].choice.name, slot_unit(name.feature));
    double value = NAN;
    if (!add_qualifier(reading, &name.heading, shared, error) ||
        !sheet_quantity(sheet, reading->row, column, kind, name.heading.units, &value, error))
        return false;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        if (is_for_ear(&name.heading, ear) &&
            !put_in_slot(reading, feature_slot(name.feature, ear), value, error))
            return false;
    }
    return true;
}

static bool take_row(const TableReader *reading, GError **error)
{
    Sheet *sheet = reading->sheet;
    const AnthropometryForm *form = reading->form;
    const bool is_named = form->names != SIZE_MAX;
    const char *name = is_named ? sheet_cell(sheet, reading->row, form->names) : "";
    FeatureName said = feature_name_of(name);
    for (size_t column = 0; column < sheet->columns; column++) {
        if (!take_words(reading, column, &said.heading, error))
            return false;
    }
    for (size_t column = 0; column < sheet->columns; column++) {
        if (form->roles[column] != ROLE_VALUES ||
            cell_is_blank(sheet_cell(sheet, reading->row, column)))
            continue;
        const FeatureName *own = is_named ? &said : &form->headings[column],
                          *shared = is_named ? &form->headings[column] : &said;
        if (own->feature == NAMES_NOTHING)
            return sheet_fail(
                sheet, reading->row, error,
                "'%.40s' is not a body measurement; remove the line, or use a name from "
                "personalize --template",
                name);
        if (own->feature == NAMES_SUBJECT)
            take_name(reading, column);
        else if (own->feature == NAMES_HUTUBS_EXTRA)
            sheet_remark(sheet, "line %zu is not used", sheet_line(sheet, reading->row));
        else if (!take_value(reading, column, *own, &shared->heading, error))
            return false;
    }
    if (is_named && said.feature == NAMES_NOTHING)
        sheet_remark(sheet, "line %zu is not used", sheet_line(sheet, reading->row));
    return true;
}

/* Whether its cells above row `end` are numbers or blank, and not all blank. */
static bool is_numeric(const Sheet *sheet, size_t column, size_t end)
{
    size_t numbers = 0;
    for (size_t row = 1; row < end; row++) {
        if (sheet_has_number(sheet, row, column))
            numbers++;
        else if (!cell_is_blank(sheet_cell(sheet, row, column)))
            return false;
    }
    return numbers > 0;
}

/* A column is known by its whole heading, which serves both ears, and also by its name without
 * the side and the unit. Its numbers stay as they are written. */
static const char *other_columns_in_row(const Sheet *sheet, const AnthropometryForm *form,
                                        size_t row, const bool *is_other)
{
    g_autoptr(GString) whole = g_string_new(NULL), by_name = g_string_new(NULL);
    for (size_t column = 0; column < sheet->columns; column++) {
        const Heading *heading = &form->headings[column].heading;
        const double value = sheet_number(sheet, row, column);
        for (Ear ear = 0; is_other[column] && ear < EAR_COUNT; ear++) {
            other_columns_add(whole, sheet_cell(sheet, 0, column), ear, value);
            if ((heading->sides || heading_has_unit(heading)) && is_for_ear(heading, ear))
                other_columns_add(by_name, heading->name, ear, value);
        }
    }
    g_string_append(whole, by_name->str);
    return whole->len > 0 ? intern(whole->str) : NULL;
}

/* For a table with a row for each listener. Takes them out of `is_unused`. */
static void take_other_columns(Sheet *sheet, const AnthropometryForm *form, GArray *table,
                               bool *is_unused)
{
    g_autofree bool *is_other = g_new0(bool, sheet->columns),
                    *is_said = g_new0(bool, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++) {
        is_other[column] = form->roles[column] == ROLE_OTHER && *sheet_cell(sheet, 0, column) &&
                           is_numeric(sheet, column, table->len + 1);
        is_said[column] = is_other[column] && is_unused[column];
        is_unused[column] &= !is_other[column];
    }
    for (size_t i = 0; i < table->len; i++)
        g_array_index(table, MeasuredSubject, i).anthropometry.others =
            other_columns_in_row(sheet, form, i + 1, is_other);
    sheet_remark_on_columns(sheet, "not used unless named as inputs", is_said, true);
}

typedef enum { TABLE_OF_LISTENER, TABLE_OF_DATABASE, TABLE_OF_ANY_COLUMNS } TableKind;

static GArray *read_table(Sheet *sheet, TableKind kind, GError **error)
{
    g_auto(AnthropometryForm) form = {0};
    if (!anthropometry_form_find(sheet, &form, error))
        return NULL;
    if (!form.has_anthropometry && kind != TABLE_OF_ANY_COLUMNS) {
        sheet_fail(sheet, 0, error,
                   "no column or row is named for a body measurement, such as x1 or "
                   "L_d5; personalize --template shows the form");
        return NULL;
    }
    const bool is_by_rows = form.names != SIZE_MAX, is_checked = kind == TABLE_OF_LISTENER;
    const size_t end = is_by_rows ? sheet->rows : sheet_summaries_start(sheet, 1);
    if (end < sheet->rows)
        sheet_remark(sheet, "skipped as a summary: line %zu and any below", sheet_line(sheet, end));
    const size_t count = is_by_rows ? 1 : end - 1;
    if (is_checked && count != 1)
        return fail_null(error, ERROR_DATA,
                         "%s has %zu rows of body measurements; give one listener's", sheet->path,
                         count);
    g_autoptr(GArray) table = g_array_new(false, true, sizeof(MeasuredSubject));
    const MeasuredSubject blank = {.id = -1, .anthropometry = anthropometry_unknown()};
    while (table->len < count)
        g_array_append_val(table, blank);
    g_autofree bool *is_unused = g_new0(bool, sheet->columns);
    TableReader reading = {
        .sheet = sheet, .form = &form, .is_checked = is_checked, .is_unused = is_unused};
    for (reading.row = form.header_rows; reading.row < end; reading.row++) {
        reading.subject = &g_array_index(table, MeasuredSubject, is_by_rows ? 0 : reading.row - 1);
        if (!take_row(&reading, error))
            return NULL;
    }
    if (!is_checked && !is_by_rows)
        take_other_columns(sheet, &form, table, is_unused);
    sheet_remark_on_columns(sheet, "not used", is_unused, form.header_rows);
    return g_steal_pointer(&table);
}

GArray *anthropometry_table_of(Sheet *sheet, GError **error)
{
    return read_table(sheet, TABLE_OF_DATABASE, error);
}

GArray *other_columns_table_of(Sheet *sheet, GError **error)
{
    return read_table(sheet, TABLE_OF_ANY_COLUMNS, error);
}

bool sheet_is_from_hutubs(const Sheet *sheet)
{
    const size_t names = feature_names_column(sheet);
    for (size_t i = 0; i < (names == SIZE_MAX ? sheet->columns : sheet->rows); i++) {
        const char *name =
            names == SIZE_MAX ? sheet_cell(sheet, 0, i) : sheet_cell(sheet, i, names);
        if (feature_name_of(name).feature == NAMES_HUTUBS_EXTRA)
            return true;
    }
    return false;
}

static Convention convention_of(bool is_hutubs)
{
    return is_hutubs ? CONVENTION_HUTUBS : CONVENTION_CIPIC;
}

bool anthropometry_read(const char *path, bool is_for_hutubs, Anthropometry *anthropometry,
                        char **remark, GError **error)
{
    g_autoptr(Sheet) sheet = sheet_read(path, error);
    g_autoptr(GArray) table = sheet ? read_table(sheet, TABLE_OF_LISTENER, error) : NULL;
    if (!table)
        return false;
    *anthropometry = g_array_index(table, MeasuredSubject, 0).anthropometry;
    g_autofree char *set_aside = anthropometry_set_aside(
        anthropometry, convention_of(sheet_is_from_hutubs(sheet)), convention_of(is_for_hutubs));
    const bool is_empty = anthropometry_gaps(anthropometry) == FEATURE_SLOTS;
    if (is_empty && set_aside)
        return fail(error, ERROR_DATA, "%s: %s; give at least one other body measurement",
                    sheet->path, set_aside);
    if (is_empty)
        return fail(error, ERROR_DATA, "%s gives no body measurement; fill in at least one value",
                    sheet->path);
    if (set_aside)
        sheet_remark(sheet, "%s", set_aside);
    *remark = sheet->remark->len ? g_strdup(sheet->remark->str) : NULL;
    return true;
}
