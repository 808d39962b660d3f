#include "datasets/csv/measure_cell.h"

MeasuredSubject measured_subject_new(void)
{
    return (MeasuredSubject){.id = -1, .measures = anthropometry_unknown()};
}

static UnitKind kind_of(const MeasureCell *cell)
{
    return cell->name.measure >= PINNA_ROTATION ? KIND_ANGLE : KIND_LENGTH;
}

bool measure_cell_qualify(const Sheet *sheet, MeasureCell *cell, const Heading *qualifier,
                          GError **error)
{
    if (!names_measure(&cell->name))
        return true;
    Heading *own = &cell->name.heading;
    const char *symbol = MEASURES[cell->name.measure].choice.name;
    if (own->sides && qualifier->sides && own->sides != qualifier->sides)
        return sheet_fail(sheet, cell->row, error, "%s is given two different sides; keep one",
                          symbol);
    own->sides |= qualifier->sides;
    for (UnitKind kind = 0; kind < UNIT_KINDS; kind++) {
        double *size = &own->units.size[kind];
        const double other = qualifier->units.size[kind];
        if (kind == kind_of(cell) && *size != 0 && other != 0 && *size != other)
            return sheet_fail(sheet, cell->row, error, "%s is given two different units; keep one",
                              symbol);
        if (other != 0)
            *size = other;
    }
    return true;
}

bool measure_cell_check_kind(const Sheet *sheet, const MeasureCell *cell, GError **error)
{
    const Heading *heading = &cell->name.heading;
    if (!names_measure(&cell->name) || !heading_has_unit(heading) ||
        heading->units.size[kind_of(cell)] != 0)
        return true;
    return sheet_fail(sheet, cell->row, error, "%s has a unit of the wrong kind; give it in %s",
                      MEASURES[cell->name.measure].choice.name, slot_unit(cell->name.measure));
}

static void take_name(const Sheet *sheet, const MeasureCell *cell, MeasuredSubject *subject)
{
    const double id = sheet_number(sheet, cell->row, cell->column);
    subject->id = id >= 0 && id < G_MAXINT && id == floor(id) ? (int)id : -1;
    g_strlcpy(subject->name, sheet_cell(sheet, cell->row, cell->column), sizeof subject->name);
}

static bool put_in_slot(const Sheet *sheet, const MeasureCell *cell, size_t slot, double value,
                        Anthropometry *measures, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (cell->is_checked && !slot_check(slot, value, &cause))
        return sheet_fail(sheet, cell->row, error, "%s", cause->message);
    if (!isnan(measures->slots[slot]) && measures->slots[slot] != value) {
        g_autofree char *symbol = slot_symbol(slot);
        return sheet_fail(sheet, cell->row, error, "%s is given twice, as %g and as %g; keep one",
                          symbol, measures->slots[slot], value);
    }
    measures->slots[slot] = value;
    return true;
}

bool measure_cell_take(const Sheet *sheet, const MeasureCell *cell, MeasuredSubject *subject,
                       GError **error)
{
    if (cell->name.measure == NAMES_SUBJECT && !*subject->name)
        take_name(sheet, cell, subject);
    if (!names_measure(&cell->name) || cell_is_blank(sheet_cell(sheet, cell->row, cell->column)))
        return true;
    const Heading *heading = &cell->name.heading;
    double value = NAN;
    if (!sheet_quantity(sheet, cell->row, cell->column, kind_of(cell), heading->units, &value,
                        error))
        return false;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const unsigned side = ear == EAR_LEFT ? SIDE_LEFT : SIDE_RIGHT;
        if ((!heading->sides || heading->sides & side) &&
            !put_in_slot(sheet, cell, measure_slot(cell->name.measure, ear), value,
                         &subject->measures, error))
            return false;
    }
    return true;
}
