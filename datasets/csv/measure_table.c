#include "datasets/csv/measure_table.h"

#include "datasets/csv/measure_cell.h"
#include "datasets/csv/measure_rows.h"
#include "datasets/csv/summary_rows.h"

/* A database's folder may hold other large tables, which are not searched to their ends. */
enum { ROWS_SEARCHED = 100 };

static MeasureName name_at(const Sheet *sheet, size_t row, size_t column)
{
    return measure_name_of(sheet_cell(sheet, row, column));
}

static bool heads_several_measures(const Sheet *sheet)
{
    size_t first = NAMES_NOTHING;
    for (size_t column = 0; column < sheet->columns; column++) {
        const MeasureName name = name_at(sheet, 0, column);
        if (names_measure(&name) && first != NAMES_NOTHING && name.measure != first)
            return true;
        if (names_measure(&name))
            first = name.measure;
    }
    return false;
}

/* The column of names if the file has a row for each measure, and otherwise SIZE_MAX. */
static size_t find_names(const Sheet *sheet)
{
    if (heads_several_measures(sheet))
        return SIZE_MAX;
    for (size_t column = 0; column < sheet->columns; column++) {
        const Heading heading = sheet_heading(sheet, 0, column);
        if (heading_is(&heading, "measure"))
            return column;
    }
    for (size_t column = 0; column < sheet->columns; column++) {
        for (size_t row = sheet->rows > 1; row < MIN(sheet->rows, ROWS_SEARCHED); row++) {
            if (!sheet_has_number(sheet, row, column) &&
                name_at(sheet, row, column).measure < EAR_MEASURES)
                return column;
        }
    }
    const bool starts_with_pair = sheet->columns > 1 &&
                                  name_at(sheet, 0, 0).measure < EAR_MEASURES &&
                                  sheet_has_number(sheet, 0, 1);
    return starts_with_pair ? 0 : SIZE_MAX;
}

/* Row names stand for the subjects' if no column does, unless they only count the rows. */
static bool name_columns(Sheet *sheet, MeasureCell *cells, size_t unit_column, GError **error)
{
    g_autofree bool *is_unused = g_new(bool, sheet->columns);
    bool has_measures = false, has_subjects = false;
    for (size_t column = 0; column < sheet->columns; column++) {
        MeasureCell *cell = &cells[column];
        *cell = (MeasureCell){.column = column, .name = name_at(sheet, 0, column)};
        if (!measure_cell_check_kind(sheet, cell, error))
            return false;
        const bool is_first_name = cell->name.measure == NAMES_SUBJECT && !has_subjects;
        is_unused[column] = !names_measure(&cell->name) && !is_first_name && column != unit_column;
        has_measures |= names_measure(&cell->name);
        has_subjects |= is_first_name;
    }
    if (!has_measures)
        return sheet_fail(sheet, 0, error,
                          "no column is named for a measure, such as x1 or L_d5; personalize "
                          "--template shows the form");
    if (!has_subjects && !*sheet_cell(sheet, 0, 0) && sheet->rows > 1 &&
        !sheet_has_number(sheet, 1, 0)) {
        cells[0].name.measure = NAMES_SUBJECT;
        is_unused[0] = false;
    }
    sheet_remark_on_columns(sheet, "not used", is_unused, true);
    return true;
}

static bool take_cell(const Sheet *sheet, MeasureCell cell, const Heading *units,
                      MeasuredSubject *subject, GError **error)
{
    const char *text = sheet_cell(sheet, cell.row, cell.column);
    if (cell.column > 0 && sheet_has_number(sheet, cell.row, cell.column) &&
        !*sheet_cell(sheet, 0, cell.column))
        return sheet_fail(sheet, cell.row, error,
                          "'%.40s' is in a column with no heading; give it one, and write decimals "
                          "with a point",
                          text);
    return measure_cell_qualify(sheet, &cell, units, error) &&
           measure_cell_take(sheet, &cell, subject, error);
}

static bool read_by_columns(Sheet *sheet, bool is_checked, GArray *table, GError **error)
{
    g_autofree MeasureCell *cells = g_new0(MeasureCell, sheet->columns);
    size_t unit_column = SIZE_MAX;
    if (!sheet_find_column(sheet, UNIT_HEADINGS, &unit_column, error) ||
        !name_columns(sheet, cells, unit_column, error))
        return false;
    const size_t end = sheet_summaries_start(sheet, 1);
    if (end < sheet->rows)
        sheet_remark(sheet, "skipped as a summary: line %zu and any below", sheet_line(sheet, end));
    if (is_checked && end != 2)
        return fail(error, ERROR_DATA, "%s has %zu rows of measures; give one listener's",
                    sheet->path, end - 1);
    for (size_t row = 1; row < end; row++) {
        MeasuredSubject subject = measured_subject_new();
        Heading units = {0};
        if (unit_column != SIZE_MAX && !sheet_units(sheet, row, unit_column, &units.units, error))
            return false;
        for (size_t column = 0; column < sheet->columns; column++) {
            cells[column].row = row;
            cells[column].is_checked = is_checked;
            if (!take_cell(sheet, cells[column], &units, &subject, error))
                return false;
        }
        g_array_append_val(table, subject);
    }
    return true;
}

/* A table that `is_checked` has one listener, whose values are within their ranges. */
static GArray *read_table(Sheet *sheet, bool is_checked, GError **error)
{
    g_autoptr(GArray) table = g_array_new(false, true, sizeof(MeasuredSubject));
    const size_t names = find_names(sheet);
    if (names == SIZE_MAX)
        return read_by_columns(sheet, is_checked, table, error) ? g_steal_pointer(&table) : NULL;
    MeasuredSubject subject;
    if (!measure_rows_read(sheet, names, is_checked, &subject, error))
        return NULL;
    g_array_append_val(table, subject);
    return g_steal_pointer(&table);
}

GArray *measure_table_of(Sheet *sheet, GError **error)
{
    return read_table(sheet, false, error);
}

bool sheet_is_from_hutubs(const Sheet *sheet)
{
    const size_t names = find_names(sheet);
    for (size_t i = 0; i < (names == SIZE_MAX ? sheet->columns : sheet->rows); i++) {
        const MeasureName name =
            names == SIZE_MAX ? name_at(sheet, 0, i) : name_at(sheet, i, names);
        if (name.measure == NAMES_HUTUBS_EXTRA)
            return true;
    }
    return false;
}

static Convention convention_of(bool is_hutubs)
{
    return is_hutubs ? CONVENTION_HUTUBS : CONVENTION_CIPIC;
}

bool measures_read(const char *path, bool is_for_hutubs, Anthropometry *measures, char **remark,
                   GError **error)
{
    g_autoptr(Sheet) sheet = sheet_read(path, error);
    g_autoptr(GArray) table = sheet ? read_table(sheet, true, error) : NULL;
    if (!table)
        return false;
    *measures = g_array_index(table, MeasuredSubject, 0).measures;
    g_autofree char *set_aside = anthropometry_set_aside(
        measures, convention_of(sheet_is_from_hutubs(sheet)), convention_of(is_for_hutubs));
    const bool is_empty = anthropometry_gaps(measures) == MEASURE_SLOTS;
    if (is_empty && set_aside)
        return fail(error, ERROR_DATA, "%s: %s; give at least one other measure", sheet->path,
                    set_aside);
    if (is_empty)
        return fail(error, ERROR_DATA, "%s gives no measure; fill in at least one value",
                    sheet->path);
    if (set_aside)
        sheet_remark(sheet, "%s", set_aside);
    *remark = sheet->remark->len ? g_strdup(sheet->remark->str) : NULL;
    return true;
}
