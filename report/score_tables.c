#include "report/score_tables.h"

#include "base/rank.h"
#include "experiment/paper.h"
#include "methods/anthropometric/conditions.h"
#include "scores/sd.h"

#include <math.h>

static const char MODEL_CAVEAT[] =
    "Quadrant and polar errors come from a model of hearing (Baumgartner et al. 2014), not from "
    "listeners. Contrast is 1 for real ears; more than that flatters the model.";

typedef struct Column {
    const Quantity *quantity;
    Metric metric;
    size_t count;
    size_t band; /* for the paper's figure; BAND_COUNT if it has none */
} Column;

typedef struct Lineup {
    const Report *report;
    Table *table;
    GArray *columns;
    const Score *with_references; /* one of its scores that has those rows, or NULL */
    const Quantity *beside;       /* optional: for a row under each method's */
} Lineup;

int report_decimals(const Report *report, const Quantity *quantity)
{
    return quantity->decimals - (report->is_narrow && quantity->decimals > 2);
}

void table_link_row(Table *table, Row row, const char *less, Metric metric)
{
    table_link(table, (FigureLink){.method = intern(row.method),
                                   .less = intern(less),
                                   .key = metric.key,
                                   .column = metric.column,
                                   .count = row.count});
}

const Result *report_preview(const Report *report, const char *method, Metric metric)
{
    const Row row = {method, 0};
    const bool stands_in = report->preview &&
                           result_estimate(report->result, row, metric).count == 0 &&
                           result_estimate(report->preview, row, metric).count > 0;
    return stands_in ? report->preview : NULL;
}

char *report_standing(const Report *report, bool is_stale, size_t folds)
{
    if (is_stale)
        return g_strdup("old");
    const Result *result = report->result;
    return result->folds_scored && folds < result->fold_count
               ? g_strdup_printf("%zu/%zu", folds, result->fold_count)
               : g_strdup("");
}

static Lineup lineup_for(const Report *report, Table *table, const char *corner)
{
    table_row(table, TONE_PLAIN, "%s", corner);
    return (Lineup){
        .report = report, .table = table, .columns = g_array_new(false, false, sizeof(Column))};
}

static void add_column(Lineup *lineup, Column column)
{
    g_array_append_val(lineup->columns, column);
    if (score_of(column.quantity)->measure_strangers)
        lineup->with_references = score_of(column.quantity);
}

static Estimate estimate_in(const Result *result, const char *method, const Column *column)
{
    return result_estimate(result, (Row){method, column->count}, column->metric);
}

/* Only methods that are whole compete, and only once all are, unless they finish one by one. */
static bool is_lowest(const Result *result, const char *method, const Column *column)
{
    const double own = estimate_in(result, method, column).mean;
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++) {
        const bool is_whole = result_folds_scored(result, methods->pdata[i]) == result->fold_count;
        if (is_whole ? estimate_in(result, methods->pdata[i], column).mean < own
                     : !result->study->leaves_one_out)
            return false;
    }
    return !row_is_reference(method) && result_folds_scored(result, method) == result->fold_count &&
           (column->quantity->is_error || column->quantity->is_detail) &&
           !quantity_is_offset(column->quantity, result->settings);
}

/* Whether it is of fewer subjects than spectral distortion, which comes first. */
static bool lags(const Result *result, const char *method, const Column *column)
{
    return result->folds_scored &&
           estimate_in(result, method, column).count <
               result_estimate(result, (Row){method, column->count}, METRIC_SD).count;
}

static void add_method_row(const Lineup *lineup, const char *method)
{
    const Report *report = lineup->report;
    const Column *columns = (const void *)lineup->columns->data;
    const size_t folds = row_is_reference(method) ? report->result->fold_count
                                                  : result_folds_scored(report->result, method);
    const bool is_stale =
        folds == 0 && report->previous && estimate_in(report->previous, method, columns).count > 0;
    const Result *preview = report_preview(report, method, columns->metric),
                 *shown = is_stale ? report->previous : report->result;
    if (preview)
        shown = preview;
    table_row(lineup->table, shown != report->result ? TONE_FAINT : TONE_PLAIN, "%s%s",
              result_label(shown, method), result_is_leaked(shown) ? " (leaked)" : "");
    for (size_t i = 0; i < lineup->columns->len; i++) {
        const Estimate estimate = estimate_in(shown, method, &columns[i]);
        const double mean = estimate.mean;
        Tone tone = is_lowest(shown, method, &columns[i]) ? TONE_STRONG : TONE_PLAIN;
        if (shown != report->result || lags(shown, method, &columns[i]))
            tone = TONE_FAINT;
        /* Where lmmse runs off to tens of dB, a column by count stays as wide as it was. */
        const int spared = columns[i].count && columns[i].quantity->decimals > 2
                               ? (mean >= 10) + (mean >= 100)
                               : 0;
        table_interval(lineup->table, tone, report_decimals(report, columns[i].quantity) - spared,
                       mean, report->shows_margins ? estimate.margin : NAN);
        table_link_row(lineup->table, (Row){method, columns[i].count}, NULL, columns[i].metric);
    }
    g_autofree char *standing = report_standing(report, is_stale, folds);
    table_text(lineup->table, TONE_FAINT, "%s", preview ? PREVIEW_MARK : standing);
}

static void add_rows_beside(const Lineup *lineup, const char *method)
{
    const Report *report = lineup->report;
    const Column *columns = (const void *)lineup->columns->data;
    if (lineup->beside) {
        g_autofree char *heading = g_ascii_strdown(lineup->beside->heading, -1);
        table_row(lineup->table, TONE_FAINT, " %s", heading);
        for (size_t i = 0; i < lineup->columns->len; i++) {
            const Row row = {method, columns[i].count};
            table_figure(lineup->table, TONE_FAINT, lineup->beside->decimals,
                         result_estimate(report->result, row, metric_of(lineup->beside)).mean);
        }
    }
    if (report->shows_paper && columns->band < BAND_COUNT && !isnan(paper_sd_db(method, 0))) {
        table_row(lineup->table, TONE_ACCENT, " paper");
        for (size_t i = 0; i < lineup->columns->len; i++)
            table_figure(
                lineup->table, TONE_ACCENT,
                columns[i].band < NARROW_BANDS ? report_decimals(report, columns[i].quantity) : 1,
                paper_sd_db(method, columns[i].band));
    }
}

static Table *fill(Lineup *lineup)
{
    table_figure(lineup->table, TONE_PLAIN, 0, NAN);
    g_autoptr(GPtrArray) methods = result_methods(lineup->report->result, lineup->with_references);
    for (size_t i = 0; i < methods->len; i++) {
        add_method_row(lineup, methods->pdata[i]);
        add_rows_beside(lineup, methods->pdata[i]);
    }
    g_array_unref(lineup->columns);
    if (lineup->with_references && !lineup->report->is_narrow)
        table_note(lineup->table, "%s", MODEL_CAVEAT);
    if (!lineup->report->is_narrow)
        return lineup->table;
    g_autoptr(Table) wide = lineup->table;
    return table_with_margin_rows(wide);
}

static Table *table_titled(const Report *report, const Quantity *quantity, const char *detail)
{
    const bool is_part =
        scores_intraconic_part(report->result->settings) && !score_of(quantity)->needs_whole_set;
    return table_new("%s%s%s%s%s%s", quantity->title, *quantity->unit ? ", " : "", quantity->unit,
                     detail, is_part ? ", intraconic part only" : "",
                     result_is_leaked(report->result) ? ": LEAKED" : "");
}

static char *count_detail(const Report *report, const char *start)
{
    if (report->count == 0)
        return g_strdup(start);
    return g_strdup_printf("%s, from %zu measured direction%s", start, report->count,
                           report->count == 1 ? "" : "s");
}

/* Across laboratories, what is free of their levels stands in for SD. */
static const Quantity *by_band_in(const Result *result, const Quantity *quantity)
{
    const DistortionKeys *keys = result_distortion_keys(result);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        if (g_str_equal(quantity->key, KEYS_SD_BY_EAR[ear]))
            return quantity_named(keys->by_ear[ear]);
    }
    return g_str_equal(quantity->key, KEY_SD) ? quantity_named(keys->by_band) : quantity;
}

Table *band_table(const Report *report, const Quantity *quantity)
{
    quantity = by_band_in(report->result, quantity);
    g_autofree char *detail = count_detail(report, "");
    Lineup lineup = lineup_for(report, table_titled(report, quantity, detail), "kHz");
    const bool is_in_paper = g_str_equal(quantity->key, KEY_SD) && report->count == 0;
    for (size_t band = 0; band < BAND_COUNT; band++) {
        if (band == BAND_BELOW_8K && report->is_narrow)
            continue;
        table_text(lineup.table, TONE_PLAIN, "%s",
                   band == BAND_ALL && report->is_narrow ? "all" : BANDS[band].name);
        add_column(&lineup, (Column){.quantity = quantity,
                                     .metric = {quantity->key, BANDS[band].name},
                                     .count = report->count,
                                     .band = is_in_paper ? band : BAND_COUNT});
    }
    if (report->shows_paper && is_in_paper)
        table_note(lineup.table, "%s", PAPER_CAVEAT);
    return fill(&lineup);
}

Table *count_table(const Report *report, const Quantity *quantity)
{
    const Counts *counts = &report->result->counts;
    Lineup lineup = lineup_for(report, table_titled(report, quantity, ", by measured directions"),
                               "directions");
    lineup.beside = quantity_beside(quantity);
    for (size_t i = 0; i < counts->length; i++) {
        table_figure(lineup.table, TONE_PLAIN, 0, (double)counts->values[i]);
        add_column(&lineup, (Column){.quantity = quantity,
                                     .metric = metric_of(quantity),
                                     .count = counts->values[i],
                                     .band = BAND_COUNT});
    }
    return fill(&lineup);
}

GPtrArray *result_quantities(const Result *result)
{
    GPtrArray *quantities = g_ptr_array_new();
    for (size_t i = 0; quantity_at(i); i++) {
        const Quantity *quantity = quantity_at(i);
        if (!quantity->is_detail && score_is_run(score_of(quantity), result->settings))
            g_ptr_array_add(quantities, (void *)quantity);
    }
    return quantities;
}

static Table *table_of(const Report *report, const char *title, const GPtrArray *quantities)
{
    g_autofree char *detail = count_detail(report, "");
    Lineup lineup = lineup_for(
        report,
        table_new("%s%s%s", title, detail, result_is_leaked(report->result) ? ": LEAKED" : ""), "");
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *quantity = quantities->pdata[i];
        table_text(lineup.table, TONE_PLAIN, "%s%s%s", quantity->heading,
                   *quantity->unit ? " " : "", quantity->unit);
        add_column(&lineup, (Column){.quantity = quantity,
                                     .metric = metric_of(quantity),
                                     .count = report->count,
                                     .band = BAND_COUNT});
    }
    return fill(&lineup);
}

Table *scores_table(const Report *report)
{
    g_autoptr(GPtrArray) quantities = result_quantities(report->result);
    return table_of(report, "Scores", quantities);
}

Table *score_group_table(const Report *report, bool has_references)
{
    g_autoptr(GPtrArray) quantities = result_quantities(report->result);
    for (unsigned i = quantities->len; i-- > 1;) {
        if ((score_of(quantities->pdata[i])->measure_strangers != NULL) != has_references)
            g_ptr_array_remove_index(quantities, i);
    }
    if (quantities->len < 2)
        return NULL;
    return table_of(report,
                    has_references ? score_of(quantities->pdata[1])->choice.label : "Scores",
                    quantities);
}

static double value_for(const Result *result, Row row, Metric metric, size_t subject)
{
    const Tally *tally = result_find(result, row, metric);
    return tally && subject < tally->length ? tally->values[subject] : NAN;
}

Table *subject_table(const Report *report, const Quantity *quantity)
{
    const Result *result = report->result;
    const Metric metric = metric_of(quantity), offset = {KEY_LEVEL_OFFSET, ""};
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    const Row best = {result_best_method(result, methods, report->count, metric), report->count};
    g_autofree char *detail = count_detail(report, ", by subject");
    Table *table = table_titled(report, quantity, detail);
    table_row(table, TONE_PLAIN, "subject");
    for (size_t i = 0; i < methods->len; i++)
        table_text(table, TONE_PLAIN, "%s", result_label(result, methods->pdata[i]));
    table_text(table, TONE_PLAIN, "level offset");
    g_autofree Ranked *order = g_new(Ranked, result->subject_names->len);
    size_t count = 0;
    for (size_t i = 0; best.method && i < result->subject_names->len; i++) {
        const double error = value_for(result, best, metric, i);
        if (error >= 0)
            order[count++] = ranked((float)error, i);
    }
    rank_sort(order, count);
    while (count-- > 0) {
        const size_t subject = ranked_index(order[count]);
        table_row(table, TONE_PLAIN, "%s", (const char *)result->subject_names->pdata[subject]);
        for (size_t i = 0; i < methods->len; i++)
            table_figure(
                table, TONE_PLAIN, report_decimals(report, quantity),
                value_for(result, (Row){methods->pdata[i], report->count}, metric, subject));
        table_change(table, TONE_PLAIN, 2, value_for(result, best, offset, subject));
    }
    if (best.method)
        table_note(
            table,
            "The order and the level offset (predicted less measured, in dB) are those of %s.",
            result_label(result, best.method));
    return table;
}
