#include "datasets/csv/measure_table.h"

#include <math.h>
#include <string.h>

typedef uint64_t Slots;

static bool cell_names(const Sheet *sheet, size_t row, size_t column, const char *side,
                       const char *name)
{
    g_autoptr(GString) word = g_string_new(side);
    g_string_replace(g_string_append(word, name), " ", "", 0);
    return sheet_cell_is(sheet, row, column, word->str);
}

/* The slots that a cell names, by symbol or in words. */
static Slots slots_named(const Sheet *sheet, size_t row, size_t column)
{
    static const char *const sides[][2] = {{"", ""}, {"l", "left"}, {"r", "right"}};
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        const Slots left = (Slots)1 << measure_slot(measure, EAR_LEFT),
                    right = (Slots)1 << measure_slot(measure, EAR_RIGHT);
        for (size_t side = 0; side < (measure < BODY_MEASURES ? 1 : G_N_ELEMENTS(sides)); side++) {
            if (cell_names(sheet, row, column, sides[side][0], MEASURES[measure].choice.name) ||
                cell_names(sheet, row, column, sides[side][1], MEASURES[measure].choice.label))
                return (side == 2 ? 0 : left) | (side == 1 ? 0 : right);
        }
    }
    return 0;
}

/* A heading or a cell may repeat the unit, but must not name another. */
static bool names_other_unit(const char *text)
{
    return g_regex_match_simple("(?<![a-z])(mm|m|in|inch|inches|rad|radians?|millimet\\w+)\\W*$",
                                text, G_REGEX_CASELESS, 0);
}

typedef struct Place {
    size_t row, column;
} Place;

static bool claim(const Sheet *sheet, Place name, Slots slots, Slots *taken, GError **error)
{
    const char *text = sheet_cell(sheet, name.row, name.column);
    if (slots && names_other_unit(text))
        return sheet_fail(sheet, name.row, error,
                          "'%s' is in another unit; give centimetres and degrees", text);
    if (slots & *taken)
        return sheet_fail(sheet, name.row, error, "'%s' is given twice", text);
    *taken |= slots;
    return true;
}

static bool take_value(const Sheet *sheet, Place place, Slots slots, Anthropometry *measures,
                       GError **error)
{
    const double value = sheet_number(sheet, place.row, place.column);
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        if (!(slots >> slot & 1))
            continue;
        g_autofree char *symbol = slot_symbol(slot);
        if (isnan(value) && !sheet_is_blank(sheet, place.row, place.column))
            return sheet_fail(sheet, place.row, error,
                              "%s is '%.40s'; give a plain number of %s, or nothing", symbol,
                              sheet_cell(sheet, place.row, place.column), slot_unit(slot));
        measures->slots[slot] = value;
    }
    return true;
}

static bool read_by_rows(const Sheet *sheet, size_t names, size_t values, GArray *table,
                         GError **error)
{
    MeasuredSubject subject = {.id = -1, .measures = anthropometry_unknown()};
    size_t units = SIZE_MAX;
    Slots taken = 0;
    if (!sheet_find_column(sheet, "unit", &units, error))
        return false;
    for (size_t row = slots_named(sheet, 0, names) ? 0 : 1; row < sheet->rows; row++) {
        const Slots slots = slots_named(sheet, row, names);
        if (sheet_is_blank(sheet, row, values))
            continue;
        if (!slots)
            return sheet_fail(sheet, row, error,
                              "'%.40s' is not a measure; personalize --template lists them",
                              sheet_cell(sheet, row, names));
        if (units != SIZE_MAX && names_other_unit(sheet_cell(sheet, row, units)))
            return sheet_fail(sheet, row, error, "the unit is '%s'; give centimetres and degrees",
                              sheet_cell(sheet, row, units));
        if (!claim(sheet, (Place){row, names}, slots, &taken, error) ||
            !take_value(sheet, (Place){row, values}, slots, &subject.measures, error))
            return false;
    }
    g_array_append_val(table, subject);
    return true;
}

static bool read_by_columns(const Sheet *sheet, GArray *table, GError **error)
{
    g_autofree Slots *slots = g_new0(Slots, sheet->columns);
    Slots taken = 0;
    size_t ids = SIZE_MAX;
    for (size_t column = sheet->columns; column-- > 0;) {
        slots[column] = slots_named(sheet, 0, column);
        if (!claim(sheet, (Place){0, column}, slots[column], &taken, error))
            return false;
        for (const char *const *word = (const char *[]){"subjectid", "subject", "id", "name", NULL};
             *word; word++)
            ids = sheet_cell_is(sheet, 0, column, *word) ? column : ids;
    }
    if (!taken)
        return sheet_fail(sheet, 0, error,
                          "no column is named for a measure, such as x1 or L_d5; personalize "
                          "--template shows the form");
    for (size_t row = 1; row < sheet->rows; row++) {
        const double id = ids == SIZE_MAX ? NAN : sheet_number(sheet, row, ids);
        MeasuredSubject subject = {id >= 0 && id < G_MAXINT ? (int)id : -1, "",
                                   anthropometry_unknown()};
        g_strlcpy(subject.name, ids == SIZE_MAX ? "" : sheet_cell(sheet, row, ids),
                  sizeof subject.name);
        for (size_t column = 0; column < sheet->columns; column++) {
            if (!take_value(sheet, (Place){row, column}, slots[column], &subject.measures, error))
                return false;
        }
        g_array_append_val(table, subject);
    }
    return true;
}

GArray *measure_table_of(const Sheet *sheet, GError **error)
{
    size_t names = SIZE_MAX, values = SIZE_MAX;
    if (!sheet_find_column(sheet, "measure", &names, error) ||
        !sheet_find_column(sheet, "value", &values, error))
        return NULL;
    /* Two columns of names and values need no header. */
    if (values == SIZE_MAX && sheet->columns > 1 && slots_named(sheet, 0, 0) &&
        !isnan(sheet_number(sheet, 0, 1)))
        values = 1;
    g_autoptr(GArray) table = g_array_new(false, false, sizeof(MeasuredSubject));
    const bool is_read = values == SIZE_MAX ? read_by_columns(sheet, table, error)
                                            : read_by_rows(sheet, names == SIZE_MAX ? 0 : names,
                                                           values, table, error);
    return is_read ? g_steal_pointer(&table) : NULL;
}

bool sheet_is_from_hutubs(const Sheet *sheet)
{
    size_t column = SIZE_MAX;
    return sheet_find_column(sheet, "ld9", &column, NULL) && column != SIZE_MAX &&
           sheet->rows > 1 && !isnan(sheet_number(sheet, 1, column));
}

bool measures_read(const char *path, bool keeps_hutubs_ways, Anthropometry *measures, char **remark,
                   GError **error)
{
    g_autoptr(Sheet) sheet = sheet_read(path, error);
    g_autoptr(GArray) table = sheet ? measure_table_of(sheet, error) : NULL;
    if (!table)
        return false;
    if (table->len != 1)
        return fail(error, ERROR_DATA, "%s has %u rows of measures; give one listener's",
                    sheet->path, table->len);
    *measures = g_array_index(table, MeasuredSubject, 0).measures;
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        if (!isnan(measures->slots[slot]) && !slot_check(slot, measures->slots[slot], error)) {
            g_prefix_error(error, "%s: ", sheet->path);
            return false;
        }
    }
    *remark = anthropometry_set_aside(
        measures, sheet_is_from_hutubs(sheet) ? CONVENTION_HUTUBS : CONVENTION_CIPIC,
        keeps_hutubs_ways ? CONVENTION_HUTUBS : CONVENTION_CIPIC);
    return anthropometry_gaps(measures) < MEASURE_SLOTS ||
           fail(error, ERROR_DATA, "%s gives no measure; fill in at least one value", sheet->path);
}
