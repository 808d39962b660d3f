#include "report/by_subject.h"

#include "base/lists.h"
#include "report/change_table.h"

#include <math.h>

/* An offset is pointed out if SD is lower by this share without it. */
static const double NOTABLE_SHARE = 0.1;

static double value_of(const Result *result, const char *method, size_t count, Metric metric,
                       size_t subject)
{
    const Tally *tally = result_find(result, (Row){method, count}, metric);
    return tally && subject < tally->length ? tally->values[subject] : NAN;
}

static double figure_of(const Result *result, FigureLink figure, size_t subject)
{
    const Metric metric = {figure.key, figure.column};
    return value_of(result, figure.method, figure.count, metric, subject) -
           (figure.less ? value_of(result, figure.less, figure.count, metric, subject) : 0);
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
    const double sd_db = value_of(result, figure.method, figure.count, METRIC_SD, subject),
                 offset_db = value_of(result, figure.method, figure.count,
                                      (Metric){KEY_LEVEL_OFFSET, ""}, subject),
                 levelled_db = value_of(result, figure.method, figure.count,
                                        (Metric){KEY_LEVELLED_SD, ""}, subject);
    const Tone tone = levelled_db < (1 - NOTABLE_SHARE) * sd_db ? TONE_STRONG : TONE_PLAIN;
    table_change(table, tone, 1, offset_db);
    table_figure(table, tone, 2, levelled_db);
}

Table *by_subject_table(const Report *report, FigureLink figure, const GArray *order)
{
    const Result *result = report->result;
    const Quantity *quantity = quantity_named(figure.key);
    const char *mean = METHOD_MEAN.choice.name, *other = figure.less ? figure.less : mean;
    const bool has_other = !g_str_equal(figure.method, other),
               has_offset = !row_is_reference(figure.method);
    const int decimals = report_decimals(report, quantity);
    g_autofree char *name = figure_name(figure);
    Table *table = table_new("%s%s%s, by subject%s", name, *quantity->unit ? ", " : "",
                             quantity->unit, result_is_leaked(result) ? ": LEAKED" : "");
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
    const Metric metric = {figure.key, figure.column};
    for (size_t i = 0; i < order->len; i++) {
        const size_t subject = g_array_index(order, uint32_t, i);
        table_row(table, TONE_PLAIN, "%s", (const char *)result->subject_names->pdata[subject]);
        if (figure.less)
            table_change(table, TONE_PLAIN, decimals, figure_of(result, figure, subject));
        table_figure(table, TONE_PLAIN, decimals,
                     value_of(result, figure.method, figure.count, metric, subject));
        if (has_other)
            table_figure(table, TONE_FAINT, decimals,
                         value_of(result, other, figure.count, metric, subject));
        if (has_offset)
            add_offset(table, result, figure, subject);
    }
    if (!result_is_whole(result))
        table_note(table, "Only the subjects that have been scored so far.");
    return table;
}
