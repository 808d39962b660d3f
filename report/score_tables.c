#include "report/score_tables.h"

#include "experiment/paper.h"
#include "methods/anthropometric/conditions.h"
#include "report/text.h"
#include "scores/sd.h"

#include <math.h>

static const char MODEL_CAVEAT[] =
    "Quadrant and polar errors come from a model of hearing (Baumgartner et al. 2014), not from "
    "listeners. Contrast is 1 for real ears; above 1, the model gives errors that are too low.";

/* A column of figures. */
typedef struct Column {
    Metric metric;
    size_t count;
    size_t band; /* if it has one */
} Column;

/* A table in the making, which has its header. */
typedef struct Lineup {
    const Report *report;
    Table *table;
    GArray *columns;
    const Quantity *beside; /* optional: for a row under each method's */
    bool has_paper;         /* likewise, the paper's figures by band */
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

const Result *report_source(const Report *report, Row row, Metric metric)
{
    const Result *const sources[] = {report->result, report->preview, report->previous};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        if (sources[i] && result_estimate(sources[i], row, metric).count > 0)
            return sources[i];
    }
    return report->result;
}

const char *part_warning(const Result *result, const Quantity *quantity)
{
    const bool is_part =
        scores_intraconic_part(result->settings) && !score_of(quantity)->needs_whole_set;
    return is_part ? ", intraconic part only" : "";
}

const char *leak_warning(const Result *result)
{
    return result_is_leaked(result) ? ": LEAKED" : "";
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

/* Only methods that are whole compete, and only once all are, unless they finish one by one. */
static bool is_lowest(const Result *result, Row row, Metric metric)
{
    const double own = result_estimate(result, row, metric).mean;
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++) {
        const Row other = {methods->pdata[i], row.count};
        if (!result_has_every_fold(result, other.method)) {
            if (!result->study->leaves_one_out)
                return false;
        } else if (result_estimate(result, other, metric).mean < own) {
            return false;
        }
    }
    const Quantity *quantity = quantity_named(metric.key);
    return !row_is_reference(row.method) && result_has_every_fold(result, row.method) &&
           (quantity->is_error || quantity->is_detail) &&
           !quantity_is_offset(quantity, result->settings);
}

void table_estimate(Table *table, const Report *report, const Result *source, Row row,
                    Metric metric, bool has_margin)
{
    const Quantity *quantity = quantity_named(metric.key);
    const Estimate estimate = result_estimate(source, row, metric);
    /* Spectral distortion comes first, and a slower score may have fewer subjects so far. */
    const bool lags =
        source->folds_scored && estimate.count < result_estimate(source, row, METRIC_SD).count;
    Tone tone = TONE_FAINT;
    if (source == report->result && !lags)
        tone = is_lowest(source, row, metric) ? TONE_STRONG : TONE_PLAIN;
    int decimals = report_decimals(report, quantity);
    /* Where lmmse runs off to tens of dB, a column by count stays as wide as it was. */
    if (row.count > 0 && quantity->decimals > 2)
        decimals -= (estimate.mean >= 10) + (estimate.mean >= 100);
    table_interval(table, tone, decimals, estimate.mean, has_margin ? estimate.margin : NAN);
    table_link_row(table, row, NULL, metric);
}

static void add_column(Lineup *lineup, Column column)
{
    g_array_append_val(lineup->columns, column);
}

static void add_method_row(const Lineup *lineup, const char *method)
{
    const Report *report = lineup->report;
    const Column *columns = (const void *)lineup->columns->data;
    const Result *source = report_source(report, (Row){method, columns->count}, columns->metric);
    table_row(lineup->table, source == report->result ? TONE_PLAIN : TONE_FAINT, "%s%s",
              result_label(source, method), result_is_leaked(source) ? " (leaked)" : "");
    for (size_t i = 0; i < lineup->columns->len; i++)
        table_estimate(lineup->table, report, source, (Row){method, columns[i].count},
                       columns[i].metric, report->shows_margins);
    const size_t folds = row_is_reference(method) ? report->result->fold_count
                                                  : result_folds_scored(report->result, method);
    g_autofree char *standing = report_standing(report, source != report->result, folds);
    table_text(lineup->table, TONE_FAINT, "%s",
               source == report->preview ? PREVIEW_MARK : standing);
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
    if (lineup->has_paper && !isnan(paper_sd_db(method, 0))) {
        const int decimals = report_decimals(report, quantity_named(KEY_SD));
        table_row(lineup->table, TONE_ACCENT, " paper");
        for (size_t i = 0; i < lineup->columns->len; i++)
            table_figure(lineup->table, TONE_ACCENT, columns[i].band < NARROW_BANDS ? decimals : 1,
                         paper_sd_db(method, columns[i].band));
    }
}

/* A score that has rows for own ears and a stranger adds them. */
static Table *fill(Lineup *lineup)
{
    const Score *with_references = NULL;
    for (size_t i = 0; i < lineup->columns->len; i++) {
        const Score *score =
            score_of(quantity_named(g_array_index(lineup->columns, Column, i).metric.key));
        if (score->measure_strangers)
            with_references = score;
    }
    table_figure(lineup->table, TONE_PLAIN, 0, NAN);
    g_autoptr(GPtrArray) methods = result_methods(lineup->report->result, with_references);
    for (size_t i = 0; i < methods->len; i++) {
        add_method_row(lineup, methods->pdata[i]);
        add_rows_beside(lineup, methods->pdata[i]);
    }
    g_array_unref(lineup->columns);
    if (with_references && !lineup->report->is_narrow)
        table_note(lineup->table, "%s", MODEL_CAVEAT);
    if (!lineup->report->is_narrow)
        return lineup->table;
    g_autoptr(Table) wide = lineup->table;
    return table_with_margin_rows(wide);
}

/* Such as ", from 5 measured directions"; empty if the report is of no one count. */
static char *count_detail(const Report *report)
{
    if (report->count == 0)
        return g_strdup("");
    return g_strdup_printf(", from %zu measured direction%s", report->count, plural(report->count));
}

Table *quantity_table_new(const Report *report, const Quantity *quantity, const char *detail)
{

    g_autofree char *from = count_detail(report);
    return table_new("%s%s%s%s%s%s%s", quantity->title, *quantity->unit ? ", " : "", quantity->unit,
                     detail, from, part_warning(report->result, quantity),
                     leak_warning(report->result));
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
    Lineup lineup = lineup_for(report, quantity_table_new(report, quantity, ""), "kHz");
    lineup.has_paper =
        report->shows_paper && g_str_equal(quantity->key, KEY_SD) && report->count == 0;
    for (size_t band = 0; band < BAND_COUNT; band++) {
        if (band == BAND_BELOW_8K && report->is_narrow)
            continue;
        table_text(lineup.table, TONE_PLAIN, "%s",
                   band == BAND_ALL && report->is_narrow ? "all" : BANDS[band].name);
        add_column(&lineup, (Column){{quantity->key, BANDS[band].name}, report->count, band});
    }
    if (lineup.has_paper)
        table_note(lineup.table, "%s", PAPER_CAVEAT);
    return fill(&lineup);
}

Table *count_table(const Report *report, const Quantity *quantity)
{
    const Counts *counts = &report->result->counts;
    Report all_counts = *report;
    all_counts.count = 0;
    Lineup lineup =
        lineup_for(report, quantity_table_new(&all_counts, quantity, ", by measured directions"),
                   "directions");
    lineup.beside = quantity_beside(quantity);
    for (size_t i = 0; i < counts->length; i++) {
        table_figure(lineup.table, TONE_PLAIN, 0, (double)counts->values[i]);
        add_column(&lineup, (Column){.metric = metric_of(quantity), .count = counts->values[i]});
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
    g_autofree char *detail = count_detail(report);
    Lineup lineup =
        lineup_for(report, table_new("%s%s%s", title, detail, leak_warning(report->result)), "");
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *quantity = quantities->pdata[i];
        table_text(lineup.table, TONE_PLAIN, "%s%s%s", quantity->heading,
                   *quantity->unit ? " " : "", quantity->unit);
        add_column(&lineup, (Column){.metric = metric_of(quantity), .count = report->count});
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
