/* All that a result holds, as sheets to leaf through. */
#pragma once

#include "report/plot.h"
#include "report/score_tables.h"

typedef struct ResultSheet {
    Table *table; /* either may be NULL */
    GPtrArray *plots;
} ResultSheet;

size_t result_sheet_count(const Result *result);

/* By `quantity` where there is a choice, and the result has that. */
ResultSheet result_sheet(const Report *report, const Quantity *quantity, size_t index);

void result_sheet_clear(ResultSheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResultSheet, result_sheet_clear)
