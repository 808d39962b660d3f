/* Tables of a result with a row for each method. Leaked figures are marked in each. */
#pragma once

#include "experiment/result.h"
#include "report/table.h"

/* What to show, and what to show beside it. */
typedef struct Report {
    const Result *result;
    const Result *previous; /* optional: it stands in, as stale, for figures not yet ready */
    const Result *preview;  /* optional: it stands in first, and is marked */
    size_t count;           /* of measurements, for tables that show one */
    bool shows_paper, shows_margins;
    bool is_for_paper; /* so its title gives no advice */
    bool is_narrow;    /* fewer columns and decimals, and margins in rows of their own */
} Report;

int report_decimals(const Report *report, const Quantity *quantity);

/* Links the last cell to a row's figure, or to its difference from the method `less`. */
void table_link_row(Table *table, Row row, const char *less, Metric metric);

/* Whose figure a row shows: the result's, or until that has one the preview's, or else the previous
 * result's. */
const Result *report_source(const Report *report, Row row, Metric metric);

/* A cell with such a figure and its link. It is strong if no method's is lower, and faint if it is
 * not final. */
void table_estimate(Table *table, const Report *report, const Result *source, Row row,
                    Metric metric, bool has_margin);

#define PREVIEW_MARK "preview"

/* For the end of a title, if the figures are not of whole spectra, or are leaked; otherwise empty.
 */
const char *part_warning(const Result *result, const Quantity *quantity);
const char *leak_warning(const Result *result);

/* Whether figures from so many folds are stale or partial; empty if they are final. */
char *report_standing(const Report *report, bool is_stale, size_t folds);

/* A column for each band, of a quantity that has those. */
Table *band_table(const Report *report, const Quantity *quantity);

/* A column for each count of measurements. */
Table *count_table(const Report *report, const Quantity *quantity);

/* A column for each quantity of the scores that were chosen. */
Table *scores_table(const Report *report);

/* The same in two parts, each with spectral distortion: the scores that have rows for own ears and
 * a stranger, and the others. NULL if none was chosen. */
Table *score_group_table(const Report *report, bool has_references);

/* A new array of those Quantity, less their details. Spectral distortion is always among them. */
GPtrArray *result_quantities(const Result *result);

/* The title names the quantity and its unit, then `detail`, and then what else a reader must know.
 */
Table *quantity_table_new(const Report *report, const Quantity *quantity, const char *detail);
