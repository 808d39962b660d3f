/* All that a result holds, as a list of named tables. The commands print from it, and the explorer
 * leafs through it. */
#pragma once

#include "report/plot.h"
#include "report/score_tables.h"

typedef struct SheetKind SheetKind;

typedef struct ResultSheet {
    const SheetKind *kind;
    const char *name;      /* such as tests, or tests-lsd_db after the first of its kind */
    const char *full_name; /* always the longer form */
    bool is_default;

    /* What it is of, as far as its kind asks. */
    const Quantity *quantity;
    const Method *method;
    size_t count;
} ResultSheet;

/* A new array of ResultSheet, which leads with `quantity` if the result has that. A result that
 * has no figures yet lists the same sheets as it will when it is whole. */
GArray *result_sheets(const Report *report, const Quantity *quantity);

Table *sheet_table(const Report *report, const ResultSheet *sheet);

/* A new array of the Plot that go with it; NULL if there are none. */
GPtrArray *sheet_plots(const Result *result, const ResultSheet *sheet);

/* Which ears its figures are of, for a caption. */
const char *sheet_ears(const ResultSheet *sheet);
