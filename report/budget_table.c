#include "report/budget_table.h"

#include "experiment/budget.h"
#include "report/fit_tables.h"

static void add_figure(Table *table, const Report *report, const char *method, Metric metric)
{
    const Row row = {.method = method};
    const Estimate now = result_estimate(report->result, row, metric);
    const int decimals = report->is_narrow ? 2 : 3;
    if (now.count == 0 && report->previous)
        table_figure(table, TONE_FAINT, decimals,
                     result_estimate(report->previous, row, metric).mean);
    else
        table_figure(table, TONE_PLAIN, decimals, now.mean);
    if (now.count > 0)
        table_link_row(table, row, NULL, metric);
}

/* Of the folds, as many as have a budget for every condition. */
static size_t folds_with_budget(const Result *result, const GPtrArray *methods)
{
    size_t folds = result->fold_count;
    for (size_t i = 0; i < methods->len; i++) {
        const Row row = {.method = ((const Method *)methods->pdata[i])->choice.name};
        const size_t scored = result_estimate(result, row, METRIC_SD).count,
                     done = result_estimate(result, row, (Metric){BUDGET_KEY, budget_step(0)->name})
                                .count;
        folds = MIN(folds,
                    (done * result_folds_scored(result, row.method) + scored / 2) / MAX(scored, 1));
    }
    return folds;
}

Table *budget_table(const Report *report)
{
    const Result *result = report->result;
    g_autoptr(GPtrArray) methods = embedded_methods(result);
    if (!settings_switch(result->settings, &SETTING_BUDGET) || methods->len == 0)
        return NULL;
    const Quantity *quantity = leading_quantity(result->settings);
    g_autofree char *standing = report_standing(report, false, folds_with_budget(result, methods));
    Table *table = table_new("Error budget: %s, %s%s%s%s", quantity->heading, quantity->unit,
                             part_warning(result, quantity), *standing ? ", " : "", standing);
    table_row(table, TONE_PLAIN, "%s", "");
    for (size_t step = 0; budget_step(step); step++)
        table_text(table, TONE_PLAIN, "%s", budget_step(step)->label);
    table_text(table, TONE_PLAIN, "predicted");
    g_ptr_array_add(methods, (void *)&METHOD_MEAN);
    for (size_t i = 0; i < methods->len; i++) {
        const Choice *method = &((const Method *)methods->pdata[i])->choice;
        table_row(table, TONE_PLAIN, "%s", method->label);
        for (size_t step = 0; budget_step(step); step++)
            add_figure(table, report, method->name, (Metric){BUDGET_KEY, budget_step(step)->name});
        add_figure(table, report, method->name, metric_of(quantity));
    }
    table_note(table, "The error if %s (%s), if %s (%s), and if %s (%s).", budget_step(0)->help,
               budget_step(0)->label, budget_step(1)->help, budget_step(1)->label,
               budget_step(2)->help, budget_step(2)->label);
    table_note(table, "The first two use the test subjects' own spectra, so they show the best "
                      "possible. They are not predictions.");
    return table;
}
