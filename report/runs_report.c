#include "report/runs_report.h"

#include "report/naming.h"
#include "report/test_tables.h"

Table *runs_table(const GArray *runs, const char *baseline)
{
    static const char *const headings[] = {"saved", "", "data", "study",
                                           "settings that differ from the defaults"};
    Table *table = table_new("Saved runs: %u", runs->len);
    table->text_columns = G_N_ELEMENTS(headings);
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < runs->len; i++) {
        const StoredRun *run = &g_array_index(runs, StoredRun, i);
        const Result *head = run->head;
        g_autoptr(GDateTime) time =
            g_date_time_new_from_unix_local(head->saved_at_us / G_USEC_PER_SEC);
        g_autofree char *when = time ? g_date_time_format(time, "%F %R") : g_strdup("?"),
                        *options = settings_as_options(head->study, head->settings);
        table_row(table, TONE_PLAIN, "%s", when);
        table_text(table, TONE_ACCENT, "%s", g_strcmp0(run->id, baseline) == 0 ? "baseline" : "");
        table_text(table, TONE_PLAIN, "%s", head->dataset_name);
        table_text(table, TONE_PLAIN, "%s%s", head->study->choice.label,
                   result_is_leaked(head) ? ", leaked" : "");
        table_text(table, TONE_PLAIN, "%s", g_strchug(options));
    }
    return table;
}

static void add_comparison(Table *table, const Result *result, const Result *baseline, Row row)
{
    const double own = result_estimate(result, row, METRIC_SD).mean;
    if (!baseline || !result_find(baseline, row, METRIC_SD) || baseline->study != result->study) {
        table_figure(table, TONE_PLAIN, 3, own);
        return;
    }
    /* Both means are over the subjects in common, if any, so that the change is their gap. */
    double shared = 0;
    const Estimate test = result_change(result, baseline, row, METRIC_SD, &shared);
    table_figure(table, TONE_PLAIN, 3, test.count ? shared : own);
    table_figure(table, TONE_PLAIN, 3,
                 test.count ? shared - test.mean : result_estimate(baseline, row, METRIC_SD).mean);
    table_difference(table, 3, test);
    table_figure(table, TONE_PLAIN, 3, test.margin);
    table_p(table, TONE_PLAIN, test.p);
    table_figure(table, TONE_FAINT, 0, (double)test.count);
}

Table *comparison_table(const Result *result, const Result *baseline)
{
    static const char *const headings[] = {"", "this run", "baseline", "change", "+/-", "p ", "n"};
    Table *table = table_new("Spectral distortion, dB%s",
                             baseline ? ", against the baseline by paired t-test" : "");
    table_headings(table, headings, baseline ? G_N_ELEMENTS(headings) : 2);
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len * result->counts.length; i++) {
        const Row row = {methods->pdata[i / result->counts.length],
                         result->counts.values[i % result->counts.length]};
        if (row.count > 0)
            table_row(table, TONE_PLAIN, "%s, n = %zu%s", row.method, row.count,
                      result_is_leaked(result) ? ", leaked" : "");
        else
            table_row(table, TONE_PLAIN, "%s", result_label(result, row.method));
        add_comparison(table, result, baseline, row);
    }
    return table;
}
