#include "report/test_tables.h"

#include "experiment/paper.h"
#include "scores/sd.h"

#include <math.h>

const char OTHER_RELEASE_CAVEAT[] =
    "One of the two was saved by an older release, whose methods differ. A change may come from "
    "that, and not from the settings; run the older one again.";
const char ONE_SEED_CAVEAT[] =
    "Some figures come from one random seed, and another seed would change them. The tests include "
    "that noise only if repeats is above 1.";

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

void table_verdict(Table *table, Estimate test)
{
    if (test.p < SIGNIFICANT_P)
        table_text(table, tone_of(test), "%s", test.mean < 0 ? "better" : "worse");
    else if (test.t == 0)
        table_text(table, TONE_FAINT, "same");
    else if (estimate_is_seed_noise(test))
        table_text(table, TONE_FAINT, "seed noise");
    else
        table_text(table, TONE_FAINT, "%s", isnan(test.p) ? "" : "unclear");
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

static void add_beside(Table *table, const Report *report, const Quantity *beside, Pair pair)
{
    const Row row = {pair.first, report->count};
    table_figure(table, TONE_FAINT, beside->decimals,
                 result_estimate(report->result, row, metric_of(beside)).mean);
}

Table *verdict_table(const Report *report, const Quantity *quantity)
{
    const Quantity *beside = quantity_beside(quantity);
    const char *part = part_warning(report->result, quantity);
    Table *table = quantity->overall ? table_new("Paired t-tests of %s, %s kHz%s",
                                                 quantity->heading, quantity->overall, part)
                                     : table_new("Paired t-tests: %s%s", quantity->title, part);
    TABLE_HEADINGS(table, "methods", quantity->unit, "p ", "n", "verdict");
    if (beside)
        table_text(table, TONE_PLAIN, "%s", beside->heading);
    g_autoptr(GArray) pairs = result_pairs(report->result);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair pair = g_array_index(pairs, Pair, i);
        const Estimate test = test_of(report->result, pair, report->count, metric_of(quantity));
        add_pair_row(table, report->result, pair);
        table_change_interval(table, tone_of(test), report_decimals(report, quantity), test.mean,
                              test.margin);
        table_link_row(table, (Row){pair.first, report->count}, pair.second, metric_of(quantity));
        table_p(table, TONE_PLAIN, test.p);
        table_figure(table, TONE_FAINT, 0, (double)test.count);
        table_verdict(table, test);
        if (beside)
            add_beside(table, report, beside, pair);
    }
    return table;
}

static void add_paper_rows(Table *table, const PaperTest *test)
{
    const bool has_ears = !isnan(test->over_azimuths[EAR_LEFT]);
    table_row(table, TONE_ACCENT, " paper, I%s", has_ears ? " and III" : "");
    for (size_t band = 0; band < NARROW_BANDS; band++)
        table_p(table, TONE_ACCENT, test->by_band[band]);
    if (!has_ears)
        return;
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        table_p(table, TONE_ACCENT, test->over_azimuths[ear]);
    table_row(table, TONE_ACCENT, " paper, IV");
    for (size_t band = 0; band < NARROW_BANDS; band++)
        table_p(table, TONE_ACCENT, NAN);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        table_p(table, TONE_ACCENT, test->over_elevations[ear]);
}

Table *p_value_table(const Report *report)
{
    const Result *result = report->result;
    const DistortionKeys *keys = result_distortion_keys(result);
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
            table_p(
                table, TONE_PLAIN,
                test_of(result, pair, report->count, (Metric){keys->by_band, BANDS[band].name}).p);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            table_p(
                table, TONE_PLAIN,
                test_of(result, pair, report->count, (Metric){keys->by_ear[ear], BAND_ALL_NAME}).p);
        if (report->shows_paper && paper_test(pair))
            add_paper_rows(table, paper_test(pair));
    }
    if (report->shows_paper && !report->is_narrow)
        table_note(
            table,
            "I, III and IV are tables of the paper. It tests each ear twice: over azimuths (III) "
            "and over elevations (IV). We use one value for each subject, so we have one test.");
    return table;
}

static void add_starred(Table *table, const Report *report, const Quantity *quantity, Pair pair,
                        size_t count)
{
    const Estimate test = test_of(report->result, pair, count, metric_of(quantity));
    table_tested_change(table, tone_of(test), MIN(quantity->decimals, 2), test.mean,
                        report->shows_margins ? test.margin : NAN, test.p);
    table_link_row(table, (Row){pair.first, count}, pair.second, metric_of(quantity));
}

Table *tests_by_count_table(const Report *report, const Quantity *quantity)
{
    const Result *result = report->result;
    const Counts *counts = &result->counts;
    const Metric metric = metric_of(quantity);
    Table *table = table_new("Paired t-tests, %s in %s%s; a star marks p < 0.05", quantity->heading,
                             quantity->unit, result_is_leaked(result) ? ", LEAKED" : "");
    table_row(table, TONE_PLAIN, "directions");
    for (size_t i = 0; i < counts->length; i++)
        table_text(table, TONE_PLAIN, "%zu ", counts->values[i]);
    g_autoptr(GArray) pairs = result_pairs(result);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair pair = g_array_index(pairs, Pair, i);
        if (!g_str_equal(pair.second, METHOD_MEAN.choice.name) &&
            !result_method(result, pair.first)->external)
            continue;
        add_pair_row(table, result, pair);
        for (size_t j = 0; j < counts->length; j++)
            add_starred(table, report, quantity, pair, counts->values[j]);
    }
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    if (methods->len == 2 && table->rows->len > 1)
        return table;
    table_row(table, TONE_PLAIN, "best - next best");
    for (size_t i = 0; i < counts->length; i++) {
        const Pair best = result_best_two(result, counts->values[i], metric);
        if (best.second)
            add_starred(table, report, quantity, best, counts->values[i]);
        else
            table_figure(table, TONE_PLAIN, 0, NAN);
    }
    return table;
}
