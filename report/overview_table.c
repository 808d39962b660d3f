#include "report/overview_table.h"

#include "experiment/paper.h"
#include "methods/anthropometric/conditions.h"
#include "report/test_tables.h"
#include "scores/sd.h"

#include <math.h>

typedef struct Overview {
    const Report *report;
    Table *table;
    const Quantity *quantity;
    GPtrArray *beside;  /* of Quantity */
    const Score *model; /* the score that has rows for a stranger and own ears, or NULL */
    bool has_paper;
} Overview;

/* The model's headline, or SD if that is the chosen one; and what keeps the headline honest. */
static void choose_beside(Overview *overview)
{
    for (size_t i = 0; score_at(i); i++) {
        if (score_at(i)->measure_strangers &&
            score_is_run(score_at(i), overview->report->result->settings))
            overview->model = score_at(i);
    }
    if (!overview->model)
        return;
    const Quantity *headline = overview->model->quantities;
    if (headline != overview->quantity)
        g_ptr_array_add(overview->beside, (void *)headline);
    if (quantity_beside(headline))
        g_ptr_array_add(overview->beside, (void *)quantity_beside(headline));
    if (headline == overview->quantity)
        g_ptr_array_add(overview->beside, (void *)quantity_named(KEY_SD));
}

static void add_heading(const Overview *overview, const Quantity *quantity)
{
    const bool is_tight = overview->report->is_narrow &&
                          (overview->has_paper || !result_is_whole(overview->report->result));
    const bool has_unit = *quantity->unit && !(is_tight && strlen(quantity->unit) > 2);
    const int letters = is_tight && has_unit && strlen(quantity->heading) > 5 ? 4 : G_MAXINT;
    table_text(overview->table, TONE_PLAIN, "%.*s%s%s", letters, quantity->heading,
               has_unit ? " " : "", has_unit ? quantity->unit : "");
}

static void add_headings(const Overview *overview)
{
    Table *table = overview->table;
    table_row(table, TONE_PLAIN, "%s", overview->report->is_narrow ? "" : "condition");
    add_heading(overview, overview->quantity);
    if (overview->has_paper)
        table_text(table, TONE_PLAIN, "paper");
    table_text(table, TONE_PLAIN, "%s", overview->report->is_narrow ? "vs mean" : "minus mean");
    table_text(table, TONE_PLAIN, "p%s", overview->report->is_narrow ? " " : "");
    for (size_t i = 0; i < overview->beside->len; i++)
        add_heading(overview, overview->beside->pdata[i]);
    table_figure(table, TONE_PLAIN, 0, NAN);
}

static void add_test(const Overview *overview, const Result *source, const char *method)
{
    const Report *report = overview->report;
    const char *mean = METHOD_MEAN.choice.name;
    const Estimate test = g_str_equal(method, mean)
                              ? estimate_mean(NULL, 0)
                              : result_difference(source, (Row){method, 0}, (Row){mean, 0},
                                                  metric_of(overview->quantity));
    const Tone tone = source == report->result ? difference_tone(test.mean, test.p) : TONE_FAINT;
    table_change_interval(overview->table, tone, report_decimals(report, overview->quantity),
                          test.mean, report->shows_margins ? test.margin : NAN);
    if (test.count > 0)
        table_link_row(overview->table, (Row){method, 0}, mean, metric_of(overview->quantity));
    if (source == report->preview)
        table_text(overview->table, TONE_FAINT, PREVIEW_MARK);
    else
        table_p(overview->table, tone == TONE_FAINT ? tone : TONE_PLAIN, test.p);
}

static void add_row(const Overview *overview, const char *method)
{
    const Report *report = overview->report;
    const Result *result = report->result;
    const Row row = {method, 0};
    const bool is_reference = overview->model && row_is_reference(method);
    const Result *source = report_source(
        report, row, metric_of(is_reference ? overview->model->quantities : overview->quantity));
    Table *table = overview->table;
    table_row(table, source == result ? TONE_PLAIN : TONE_FAINT, "%s",
              result_label(result, method));
    table_estimate(table, report, source, row, metric_of(overview->quantity),
                   report->shows_margins);
    if (overview->has_paper)
        table_figure(table, TONE_ACCENT, 1, paper_sd_db(method, BAND_ALL));
    add_test(overview, source, method);
    for (size_t i = 0; i < overview->beside->len; i++)
        table_estimate(table, report, source, row, metric_of(overview->beside->pdata[i]), false);
    const size_t folds =
        result_folds_scored(result, is_reference ? METHOD_MEAN.choice.name : method);
    g_autofree char *standing = report_standing(report, source != result, folds);
    table_text(table, TONE_FAINT, "%s", source == report->preview ? "" : standing);
}

static Table *titled_table(const Report *report, const Quantity *quantity)
{
    const char *advice = report->is_for_paper ? "" : ": lower is better";
    /* A heading in capitals is an abbreviation. */
    if (g_ascii_isupper(quantity->heading[strlen(quantity->heading) - 1]))
        return table_new("%s (%s)%s", quantity->title, quantity->heading, advice);
    return table_new("%s%s", quantity->title, advice);
}

Table *overview_table(const Report *report, const Quantity *quantity)
{
    g_autoptr(GPtrArray) beside = g_ptr_array_new();
    Overview overview = {.report = report,
                         .table = titled_table(report, quantity),
                         .quantity = quantity,
                         .beside = beside,
                         .has_paper = report->shows_paper && g_str_equal(quantity->key, KEY_SD)};
    choose_beside(&overview);

    add_headings(&overview);
    g_autoptr(GPtrArray) methods = result_methods(report->result, overview.model);
    for (size_t i = 0; i < methods->len; i++)
        add_row(&overview, methods->pdata[i]);
    if (scores_intraconic_part(report->result->settings))
        table_note(overview.table, "SD is of the intraconic part only.");
    if (overview.has_paper)
        table_note(overview.table, "%s", PAPER_CAVEAT);
    return overview.table;
}
