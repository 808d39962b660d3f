/* Taking one cell as a measure of a subject. Both forms of a table of measures do it this way. */
#pragma once

#include "datasets/csv/measure_names.h"
#include "datasets/csv/measure_table.h"

typedef struct MeasureCell {
    size_t row, column;
    MeasureName name;
    bool is_checked; /* a value outside the measure's range is an error */
} MeasureCell;

MeasuredSubject measured_subject_new(void);

/* Adds a side and units that something else says of the cell. Fails if they contradict its own. */
bool measure_cell_qualify(const Sheet *sheet, MeasureCell *cell, const Heading *qualifier,
                          GError **error);

/* Puts the cell in its slots, or takes it for the subject's name. A blank changes nothing. */
bool measure_cell_take(const Sheet *sheet, const MeasureCell *cell, MeasuredSubject *subject,
                       GError **error);

/* A unit that is given for the measure alone must be of its kind. */
bool measure_cell_check_kind(const Sheet *sheet, const MeasureCell *cell, GError **error);
