#include "report/by_subject.h"

#include "base/lists.h"
#include "report/change_table.h"

#include <math.h>

/* An offset is pointed out if SD is lower by this share without it. */
static const double NOTABLE_SHARE = 0.1;

static const Metric LEVEL_OFFSET = {KEY_LEVEL_OFFSET, ""};

static double value_by(const Result *result, FigureLink figure, const char *method, size_t subject)
{
    return result_value(result, (Row){method, figure.count}, (Metric){figure.key, figure.column},
                        subject);
}

static double figure_of(const Result *result, FigureLink figure, size_t subject)
{
    return value_by(result, figure, figure.method, subject) -
           (figure.less ? value_by(result, figure, figure.less, subject) : 0);
}

static int by_falling_value(const void *a, const void *b, void *data)
{
    const double *values = data, lead = values[*(const uint32_t *)a] - values[*(const uint32_t *)b];
    return (lead < 0) - (lead > 0);
}

GArray *subjects_in_order(const Result *result, FigureLink figure, bool is_by_name)
{
    GArray *order = indexes_new();
    g_autofree double *values = g_new(double, result->subject_names->len);
    for (uint32_t subject = 0; subject < result->subject_names->len; subject++) {
        values[subject] = figure_of(result, figure, subject);
        if (!isnan(values[subject]))
            g_array_append_val(order, subject);
    }
    if (!is_by_name)
        g_array_sort_with_data(order, by_falling_value, values);
    return order;
}

static void add_offset(Table *table, const Result *result, FigureLink figure, size_t subject)
{
    const Row row = {figure.method, figure.count};
    const double sd_db = result_value(result, row, METRIC_SD, subject),
                 levelled_db = result_value(result, row, (Metric){KEY_LEVELLED_SD, ""}, subject);
    const Tone tone = levelled_db < (1 - NOTABLE_SHARE) * sd_db ? TONE_STRONG : TONE_PLAIN;
    table_change(table, tone, 1, result_value(result, row, LEVEL_OFFSET, subject));
    table_figure(table, tone, 2, levelled_db);
}

Table *by_subject_table(const Report *report, FigureLink figure, const GArray *order)
{
    const Result *result = report->result;
    const Quantity *quantity = figure_quantity(figure);
    const char *mean = METHOD_MEAN.choice.name, *other = figure.less ? figure.less : mean;
    const bool is_score = score_of(quantity),
               has_other = is_score && !g_str_equal(figure.method, other),
               has_offset = is_score && !row_is_reference(figure.method);
    const int decimals = report_decimals(report, quantity);
    g_autofree char *name = figure_name(figure);
    Table *table = table_new("%s%s%s, by subject%s", name, *quantity->unit ? ", " : "",
                             quantity->unit, leak_warning(result));
    table_row(table, TONE_PLAIN, "subject");
    if (figure.less)
        table_text(table, TONE_PLAIN, "difference");
    table_text(table, TONE_PLAIN, "%s", result_label(result, figure.method));
    if (has_other)
        table_text(table, TONE_PLAIN, "%s", result_label(result, other));
    if (has_offset) {
        table_text(table, TONE_PLAIN, "level offset dB");
        table_text(table, TONE_PLAIN, "SD without it");
    }

    for (size_t i = 0; i < order->len; i++) {
        const size_t subject = g_array_index(order, uint32_t, i);
        table_row(table, TONE_PLAIN, "%s", (const char *)result->subject_names->pdata[subject]);
        if (figure.less)
            table_change(table, TONE_PLAIN, decimals, figure_of(result, figure, subject));
        table_figure(table, TONE_PLAIN, decimals, value_by(result, figure, figure.method, subject));
        if (has_other)
            table_figure(table, TONE_FAINT, decimals, value_by(result, figure, other, subject));
        if (has_offset)
            add_offset(table, result, figure, subject);
    }
    if (!result_is_whole(result))
        table_note(table, "Only the subjects that have been scored so far.");
    return table;
}

Table *subject_table(const Report *report, const Quantity *quantity)
{
    const Result *result = report->result;
    const Metric metric = metric_of(quantity);
    const Row best = {result_best_method(result, NULL, report->count, metric), report->count};
    const FigureLink figure = {
        .method = best.method, .key = metric.key, .column = metric.column, .count = best.count};
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    Table *table = quantity_table_new(report, quantity, ", by subject");
    table_row(table, TONE_PLAIN, "subject");
    for (size_t i = 0; i < methods->len; i++)
        table_text(table, TONE_PLAIN, "%s", result_label(result, methods->pdata[i]));
    table_text(table, TONE_PLAIN, "level offset");
    if (!best.method)
        return table;
    g_autoptr(GArray) order = subjects_in_order(result, figure, false);
    for (size_t place = 0; place < order->len; place++) {
        const size_t subject = g_array_index(order, uint32_t, place);
        table_row(table, TONE_PLAIN, "%s", (const char *)result->subject_names->pdata[subject]);
        for (size_t i = 0; i < methods->len; i++)
            table_figure(table, TONE_PLAIN, report_decimals(report, quantity),
                         value_by(result, figure, methods->pdata[i], subject));
        table_change(table, TONE_PLAIN, 2, result_value(result, best, LEVEL_OFFSET, subject));
    }
    table_note(table,
               "The subjects are sorted by the error of %s. The level offset (predicted minus "
               "measured, in dB) is also from that method.",
               result_label(result, best.method));
    return table;
}
