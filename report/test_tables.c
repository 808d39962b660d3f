#include "report/test_tables.h"

#include "experiment/paper.h"
#include "scores/sd.h"

#include <math.h>

Tone difference_tone(double difference, double p)
{
    if (!(p < SIGNIFICANT_P))
        return TONE_PLAIN;
    return difference < 0 ? TONE_GOOD : TONE_BAD;
}

static Tone tone_of(Estimate difference)
{
    return difference_tone(difference.mean, difference.p);
}

void table_difference(Table *table, int decimals, Estimate difference)
{
    table_change(table, tone_of(difference), decimals, difference.mean);
}

static Estimate test_of(const Result *result, Pair pair, size_t count, Metric metric)
{
    return result_difference(result, (Row){pair.first, count}, (Row){pair.second, count}, metric);
}

static void add_pair_row(Table *table, const Result *result, Pair pair)
{
    table_row(table, TONE_PLAIN, "%s - %s", result_label(result, pair.first),
              result_label(result, pair.second));
}

Table *verdict_table(const Report *report, const Quantity *quantity)
{
    Table *table = quantity->overall ? table_new("Paired t-tests, %s kHz", quantity->overall)
                                     : table_new("Paired t-tests, %s", quantity->heading);
    const char *const headings[] = {"", quantity->unit, "+/-", "p ", "n", ""};
    table_headings(table, headings, G_N_ELEMENTS(headings));
    g_autoptr(GArray) pairs = result_pairs(report->result);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair pair = g_array_index(pairs, Pair, i);
        const Estimate test = test_of(report->result, pair, report->count, metric_of(quantity));
        add_pair_row(table, report->result, pair);
        table_difference(table, report_decimals(report, quantity), test);
        table_figure(table, TONE_PLAIN, report_decimals(report, quantity), test.margin);
        table_p(table, TONE_PLAIN, test.p);
        table_figure(table, TONE_FAINT, 0, (double)test.count);
        if (test.p < SIGNIFICANT_P)
            table_text(table, tone_of(test), "%s", test.mean < 0 ? "better" : "worse");
        else
            table_text(table, TONE_FAINT, "%s", isnan(test.p) ? "" : "unclear");
    }
    return table;
}

Table *p_value_table(const Report *report)
{
    const Result *result = report->result;
    Table *table = table_new("Paired t-tests by band and by ear, p");
    table_row(table, TONE_PLAIN, "kHz");
    for (size_t band = 0; band < NARROW_BANDS; band++)
        table_text(table, TONE_PLAIN, "%s ", BANDS[band].name);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        table_text(table, TONE_PLAIN, "%s ", EAR_NAMES[ear]);
    g_autoptr(GArray) pairs = result_pairs(result);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair pair = g_array_index(pairs, Pair, i);
        add_pair_row(table, result, pair);
        for (size_t band = 0; band < NARROW_BANDS; band++)
            table_p(table, TONE_PLAIN,
                    test_of(result, pair, report->count, (Metric){KEY_SD, BANDS[band].name}).p);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            table_p(
                table, TONE_PLAIN,
                test_of(result, pair, report->count, (Metric){KEYS_SD_BY_EAR[ear], BAND_ALL_NAME})
                    .p);
        if (!report->shows_paper || isnan(paper_p_value(pair, 0)))
            continue;
        table_row(table, TONE_ACCENT, " paper");
        for (size_t band = 0; band < NARROW_BANDS; band++)
            table_p(table, TONE_ACCENT, paper_p_value(pair, band));
    }
    return table;
}

static void add_starred(Table *table, int decimals, Estimate test)
{
    if (isnan(test.mean))
        table_figure(table, TONE_PLAIN, 0, NAN);
    else
        table_text(table, tone_of(test), "%+.*f%c", decimals, test.mean,
                   test.p < SIGNIFICANT_P ? '*' : ' ');
}

/* The method with the least error at this count, other than `except`; NULL if there is none. */
static const char *best_method(const Result *result, const GPtrArray *methods, size_t count,
                               Metric metric, const char *except)
{
    const char *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < methods->len; i++) {
        const double error = result_estimate(result, (Row){methods->pdata[i], count}, metric).mean;
        if (error < least && methods->pdata[i] != except) {
            least = error;
            best = methods->pdata[i];
        }
    }
    return best;
}

Table *tests_by_count_table(const Report *report, const Quantity *quantity)
{
    const Result *result = report->result;
    const Counts *counts = &result->counts;
    const Metric metric = metric_of(quantity);
    const int decimals = MIN(quantity->decimals, 2);
    Table *table = table_new("Paired t-tests, %s%s; a star marks p < 0.05", quantity->heading,
                             result_is_leaked(result) ? ", LEAKED" : "");
    table_row(table, TONE_PLAIN, "n");
    for (size_t i = 0; i < counts->length; i++)
        table_text(table, TONE_PLAIN, "%zu ", counts->values[i]);
    g_autoptr(GArray) pairs = result_pairs(result);
    for (size_t i = 0; i < pairs->len &&
                       g_str_equal(g_array_index(pairs, Pair, i).second, METHOD_MEAN.choice.name);
         i++) {
        add_pair_row(table, result, g_array_index(pairs, Pair, i));
        for (size_t j = 0; j < counts->length; j++)
            add_starred(table, decimals,
                        test_of(result, g_array_index(pairs, Pair, i), counts->values[j], metric));
    }
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    table_row(table, TONE_PLAIN, "best - next best");
    for (size_t i = 0; i < counts->length; i++) {
        const char *best = best_method(result, methods, counts->values[i], metric, NULL),
                   *next = best_method(result, methods, counts->values[i], metric, best);
        add_starred(table, decimals,
                    next ? test_of(result, (Pair){best, next}, counts->values[i], metric)
                         : estimate_mean(NULL, 0));
    }
    return table;
}
