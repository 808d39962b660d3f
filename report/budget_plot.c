#include "report/budget_plot.h"

#include "experiment/budget.h"
#include "report/captions.h"
#include "report/fit_tables.h"
#include "report/score_plots.h"

Plot *budget_plot(const Result *result)
{
    g_autoptr(GPtrArray) methods = embedded_methods(result);
    if (!settings_switch(result->settings, &SETTING_BUDGET) || methods->len == 0)
        return NULL;
    const Quantity *quantity = leading_quantity(result->settings);
    Plot *plot = quantity_plot_new(g_strdup("Error budget"), "", quantity);
    g_autofree char *caption = result_caption(result, "both ears");
    plot_set_subtitle(plot, "%s, 95%% intervals", caption);
    const size_t steps = choice_count(budget_step);
    for (size_t step = 0; step <= steps; step++)
        axis_add_name(&plot->x, step < steps ? budget_step(step)->label : "predicted");
    for (size_t i = 0; i < methods->len; i++) {
        const Choice *method = &((const Method *)methods->pdata[i])->choice;
        const Series *series = plot_add_method(plot, method->label, MARK_SYMBOLS, method->name);
        for (size_t step = 0; step <= steps; step++) {
            const Metric metric =
                step < steps ? (Metric){BUDGET_KEY, budget_step(step)->name} : metric_of(quantity);
            const Estimate estimate = result_estimate(result, (Row){method->name, 0}, metric);
            series_add(series, (double)step + dodge(i, methods->len), estimate.mean,
                       estimate.margin);
        }
    }
    const Choice *mean = &METHOD_MEAN.choice;
    Series *line = plot_add_method(plot, mean->label, MARK_LINE, mean->name);
    line->symbol = SYMBOL_NONE;
    const double mean_db = result_estimate(result, (Row){mean->name, 0}, metric_of(quantity)).mean;
    series_add(line, -0.49, mean_db, 0);
    series_add(line, (double)steps + 0.49, mean_db, 0);
    return plot;
}
