#include "cli/study_report.h"

#include "report/captions.h"
#include "report/fit_tables.h"
#include "report/test_tables.h"
#include "scores/sd.h"

/* A LaTeX table floats away from the heading, so its caption says the same. */
static void print(Format format, const Report *report, Table *table)
{
    if (!table)
        return;
    if (format == FORMAT_LATEX) {
        g_autofree char *caption = result_caption(report->result, "both ears");
        table_note(table, "Data: %s, %s.%s", report->result->dataset_name, caption,
                   table_has_margins(table) ? " Intervals are at 95%." : "");
    }
    print_folded_table(format, table);
}

static bool has_tests(const Result *result)
{
    g_autoptr(GArray) pairs = result_pairs(result);
    return pairs->len > 0;
}

static void print_fits(Format format, const Report *report)
{
    g_autoptr(GPtrArray) embedded = embedded_methods(report->result);
    for (size_t i = 0; i < embedded->len; i++)
        print(format, report, correlation_table(report, embedded->pdata[i]));
    if (embedded->len > 0)
        print(format, report, model_table(report));
}

static void print_by_band(Format format, const Report *report)
{
    g_autoptr(GPtrArray) quantities = result_quantities(report->result);
    print(format, report, band_table(report, quantity_named(KEY_SD)));
    print(format, report, score_group_table(report, false));
    print(format, report, score_group_table(report, true));
    for (size_t i = 0; has_tests(report->result) && i < quantities->len; i++) {
        if (((const Quantity *)quantities->pdata[i])->is_error)
            print(format, report, verdict_table(report, quantities->pdata[i]));
    }
    if (has_tests(report->result))
        print(format, report, p_value_table(report));
    print(format, report, band_table(report, quantity_named(KEY_MIDDLEBROOKS)));
    print_fits(format, report);
}

static void print_by_count(Format format, const Report *report)
{
    g_autoptr(GPtrArray) quantities = result_quantities(report->result);
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *quantity = quantities->pdata[i];
        if (!quantity->is_error)
            continue; /* it stands beside one */
        print(format, report, count_table(report, quantity));
        if (has_tests(report->result))
            print(format, report, tests_by_count_table(report, quantity));
        if (quantity->overall)
            print(format, report, band_table(report, quantity));
    }
}

void print_study_heading(Format format, const Result *result)
{
    g_autofree char *design = design_caption(result);
    print_heading(format, result->dataset_name, result->is_simulated, result->subject_names->len,
                  design);
}

void print_study(const Invocation *invocation, const Result *result)
{
    const Format format = invocation->format;
    print_study_heading(format, result);
    const Report report = {.result = result,
                           .count = result_featured_count(result),
                           .shows_paper = invocation_text(invocation, "paper"),
                           .shows_margins = true};
    if (result->study->gives == USES_MEASUREMENTS)
        print_by_count(format, &report);
    else
        print_by_band(format, &report);
}
