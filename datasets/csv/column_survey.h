/* What kinds of cell a sheet's columns have below the first row, from rows at even steps. */
#pragma once

#include "datasets/csv/sheet.h"

typedef struct ColumnSurvey {
    size_t rows;    /* that were looked at */
    size_t numbers; /* with those such as 12% or $5, which are not labels either */
    size_t words;
    size_t integers; /* written with no decimal mark */
    bool has_fractions;
    double least, most;
} ColumnSurvey;

/* A new array with one for each column. */
ColumnSurvey *sheet_survey(const Sheet *sheet);

/* A word or two among numbers are mistakes. Many show codes, of which some are all digits. */
bool column_is_numeric(const ColumnSurvey *column);
