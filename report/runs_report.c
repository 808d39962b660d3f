#include "report/runs_report.h"

#include "experiment/saved_run.h"
#include "report/naming.h"
#include "report/test_tables.h"

#include <math.h>

static RunEntry entry_of(const StoredRun *run, RunOrder order)
{
    RunEntry entry = {
        .id = run->id, .head = run->head, .saved_at_us = run->head->saved_at_us, .score = NAN};
    const Metric metric = metric_of(order.quantity);
    for (size_t i = 0; i < run->head->tallies->len; i++) {
        const Tally *tally = run->head->tallies->pdata[i];
        if (!g_str_equal(tally->metric.key, metric.key) ||
            !g_str_equal(tally->metric.column, metric.column) || !method_named(tally->row.method) ||
            (order.method && !g_str_equal(tally->row.method, order.method->choice.name)))
            continue;
        const double score = estimate_mean(tally->values, tally->length).mean;
        if (isnan(entry.score) || tally->row.count < entry.row.count ||
            (tally->row.count == entry.row.count && score < entry.score)) {
            entry.score = score;
            entry.row = tally->row;
        }
    }
    return entry;
}

/* A leaked run would win by cheating. */
static double sorting_score(const RunEntry *entry)
{
    return isnan(entry->score) || result_is_leaked(entry->head) ? INFINITY : entry->score;
}

static int newest_first(const void *a, const void *b)
{
    const int64_t first = ((const RunEntry *)a)->saved_at_us,
                  second = ((const RunEntry *)b)->saved_at_us;
    return (first < second) - (first > second);
}

static int best_first(const void *a, const void *b)
{
    const double first = sorting_score(a), second = sorting_score(b);
    return first != second ? (first > second) - (first < second) : newest_first(a, b);
}

/* Adds the cells that the sweep itself saved to `covered`. */
static void add_sweep(GArray *entries, const RunList *list, const StoredSweep *sweep,
                      RunOrder order, GHashTable *covered)
{
    RunEntry best = {0};
    int64_t ended_at_us = sweep->started_at_us;
    for (char **id = sweep->cells; *id; id++) {
        const StoredRun *run = g_hash_table_lookup(list->by_id, *id);
        if (!run || !run->head)
            continue;
        const RunEntry cell = entry_of(run, order);
        if (!best.head || sorting_score(&cell) < sorting_score(&best))
            best = cell;
        if (cell.saved_at_us >= sweep->started_at_us)
            g_hash_table_add(covered, (void *)run);
        ended_at_us = MAX(ended_at_us, cell.saved_at_us);
    }
    best.sweep = sweep;
    best.saved_at_us = ended_at_us;
    if (best.head)
        g_array_append_val(entries, best);
}

GArray *run_entries(const RunList *list, RunOrder order)
{
    GArray *entries = g_array_new(false, false, sizeof(RunEntry));
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < list->sweeps->len; i++)
        add_sweep(entries, list, list->sweeps->pdata[i], order, covered);
    for (size_t i = 0; i < list->runs->len; i++) {
        const StoredRun *run = &g_array_index(list->runs, StoredRun, i);
        if (run->head && !g_hash_table_contains(covered, run)) {
            const RunEntry entry = entry_of(run, order);
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, order.is_by_score ? best_first : newest_first);
    return entries;
}

/* The long lists of methods and scores come last, where a narrow window cuts them off. */
static char *describe_settings(const RunEntry *entry)
{
    if (entry->sweep)
        return g_strdup_printf("sweep of %s: %u cells", entry->sweep->varied,
                               g_strv_length(entry->sweep->cells));
    const Study *study = entry->head->study;
    Settings rest = entry->head->settings, lists = {0};
    for (SettingList each = SETTING_LIST(study->methods, &SETTING_METRICS); *each; each++) {
        lists = settings_with(lists, *each, settings_text(rest, *each));
        rest = settings_with(rest, *each, (*each)->initial);
    }
    g_autofree char *first = settings_as_options(study, rest),
                    *last = settings_as_options(study, lists);
    return g_strchug(g_strconcat(first, last, NULL));
}

static void add_entry(Table *table, const RunsPage *page, const RunEntry *entry)
{
    const Result *head = entry->head;
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_local(entry->saved_at_us / G_USEC_PER_SEC);
    g_autofree char *when = time ? g_date_time_format(time, "%F %R") : g_strdup("?"),
                    *settings = describe_settings(entry);
    const bool is_baseline = !entry->sweep && g_strcmp0(entry->id, page->baseline) == 0;
    table_row(table, TONE_PLAIN, "%s", when);
    table_text(table, TONE_ACCENT, "%s%s", is_baseline ? "baseline" : "",
               !is_baseline && saved_run_is_outdated(head) ? "old" : "");
    table_text(table, TONE_PLAIN, "%s", head->dataset_name);
    table_text(table, TONE_PLAIN, "%s%s", head->study->choice.label,
               result_is_leaked(head) ? ", leaked" : "");
    table_figure(table, TONE_PLAIN, page->order.quantity->decimals, entry->score);
    if (entry->row.count > 0)
        table_text(table, TONE_PLAIN, "%s, %zu", entry->row.method, entry->row.count);
    else
        table_text(table, TONE_PLAIN, "%s",
                   entry->row.method ? result_label(head, entry->row.method) : "");
    table_text(table, TONE_PLAIN, "%s", settings);
}

Table *runs_table(const RunsPage *page)
{
    const char *const headings[] = {"saved",
                                    "",
                                    "data",
                                    "study",
                                    page->order.quantity->heading,
                                    page->order.method ? "by" : "best by",
                                    "settings"};
    Table *table = table_new("Saved runs: %zu, %s first%s", page->entries->len + page->list->unread,
                             page->order.is_by_score ? "best" : "newest",
                             page->list->unsettled > 0 ? ", still reading" : "");
    table->text_columns = G_N_ELEMENTS(headings);
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = page->first; i < MIN(page->end, page->entries->len); i++)
        add_entry(table, page, &g_array_index(page->entries, RunEntry, i));
    return table;
}

static void add_comparison(Table *table, const Result *result, const Result *baseline, Row row,
                           const Quantity *quantity)
{
    const Metric metric = metric_of(quantity);
    const int decimals = quantity->decimals;
    const Estimate own = result_estimate(result, row, metric);
    if (!baseline || !result_find(baseline, row, metric) || baseline->study != result->study) {
        table_interval(table, TONE_PLAIN, decimals, own.mean, baseline ? NAN : own.margin);
        return;
    }
    /* Both means are over the subjects in common, if any, so that the change is their gap. */
    double shared = 0;
    const Estimate test = result_change(result, baseline, row, metric, &shared);
    table_figure(table, TONE_PLAIN, decimals, test.count ? shared : own.mean);
    table_figure(table, TONE_PLAIN, decimals,
                 test.count ? shared - test.mean : result_estimate(baseline, row, metric).mean);
    table_change_interval(table, difference_tone(test.mean, test.p), decimals, test.mean,
                          test.margin);
    table_p(table, TONE_PLAIN, test.p);
    table_figure(table, TONE_FAINT, 0, (double)test.count);
}

Table *comparison_table(const Result *result, const Result *baseline, const Quantity *quantity)
{
    const Quantity *beside = quantity_beside(quantity);
    const char *const headings[] = {"this run", "baseline", "change", "p ", "n"};
    const bool is_other_release = baseline && !results_are_of_one_release(result, baseline);
    Table *table = table_new("%s, %s%s%s", quantity->title, quantity->unit,
                             baseline ? ", against the baseline" : "",
                             is_other_release ? ": ANOTHER RELEASE" : "");
    if (is_other_release)
        table_note(table, "%s", OTHER_RELEASE_CAVEAT);
    table_row(table, TONE_PLAIN, "%s", result->study->method_noun);
    if (beside)
        table_text(table, TONE_PLAIN, "%s", beside->heading);
    for (size_t i = 0; i < (baseline ? G_N_ELEMENTS(headings) : 1); i++)
        table_text(table, TONE_PLAIN, "%s", headings[i]);
    if (!score_is_run(score_of(quantity), result->settings)) {
        table_note(table, "This run did not compute that score.");
        return table;
    }
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len * result->counts.length; i++) {
        const Row row = {methods->pdata[i % methods->len], result->counts.values[i / methods->len]};
        if (row.count > 0)
            table_row(table, TONE_PLAIN, "%s, n = %zu%s", row.method, row.count,
                      result_is_leaked(result) ? ", leaked" : "");
        else
            table_row(table, TONE_PLAIN, "%s", result_label(result, row.method));
        if (beside)
            table_figure(table, TONE_PLAIN, beside->decimals,
                         result_estimate(result, row, metric_of(beside)).mean);
        add_comparison(table, result, baseline, row, quantity);
    }
    return table;
}
