#include "report/runs_report.h"

#include "base/lists.h"
#include "experiment/saved_run.h"
#include "experiment/sweep.h"
#include "report/test_tables.h"
#include "report/text.h"

#include <math.h>

static char *time_as(int64_t saved_at_us, const char *format)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(saved_at_us / G_USEC_PER_SEC);
    return time ? g_date_time_format(time, format) : g_strdup("?");
}

static bool is_today(int64_t time_us)
{
    g_autofree char *day = time_as(time_us, "%F"), *today = time_as(g_get_real_time(), "%F");
    return g_str_equal(day, today);
}

/* The long lists of methods and scores come last, where a narrow window cuts them off. */
static void add_varied(GPtrArray *varied, const GArray *entries, const Study *study)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(Settings));
    for (size_t i = 0; i < entries->len; i++) {
        const RunEntry *entry = &g_array_index(entries, RunEntry, i);
        if (!entry->sweep && entry->head->study == study)
            g_array_append_vals(runs, &entry->head->settings, 1);
    }
    g_autoptr(GPtrArray) offered = settings_offered(study->settings);
    EACH_SETTING (setting, offered) {
        const bool is_long = setting == study->methods || setting == &SETTING_METRICS;
        if (sweep_varies(runs, setting) && !g_ptr_array_find(varied, setting, NULL))
            g_ptr_array_insert(varied, is_long ? -1 : 0, (void *)setting);
    }
}

RunDifferences run_differences(const GArray *entries)
{
    RunDifferences differences = {.settings = g_ptr_array_new()};
    int64_t earliest_us = g_get_real_time();
    for (size_t i = 0; i < entries->len; i++) {
        const RunEntry *entry = &g_array_index(entries, RunEntry, i);
        const Result *first = g_array_index(entries, RunEntry, 0).head;
        differences.has_data |= !g_str_equal(entry->head->dataset_name, first->dataset_name);
        differences.has_study |= entry->head->study != first->study;
        earliest_us = MIN(earliest_us, entry->saved_at_us);
    }
    differences.has_day = !is_today(earliest_us);
    for (size_t i = 0; study_at(i); i++)
        add_varied(differences.settings, entries, study_at(i));
    return differences;
}

static void append_setting(GString *text, const Setting *setting, const char *value)
{
    text_join(text, ", ", setting->name);
    if (!setting->kind->placeholder && g_str_equal(value, "on"))
        return;
    if (!*value)
        g_string_append(text, " none");
    g_auto(GStrv) parts = g_strsplit(value, REPEAT_SEPARATOR, 0);
    for (char **part = parts; *part; part++) {
        g_autofree char *shown =
            setting->kind == &KIND_DATABASES ? g_path_get_basename(*part) : g_strdup(*part);
        g_string_append_printf(text, " %s", shown);
    }
}

/* What was changed since the run before comes first. */
static char *describe_settings(const RunEntry *entry, const GPtrArray *varied)
{
    if (entry->sweep)
        return g_strdup_printf("sweep of %s: %u cells", entry->sweep->varied,
                               g_strv_length(entry->sweep->cells));
    GString *text = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(NULL);
    EACH_SETTING (setting, varied) {
        const char *value = settings_text(entry->head->settings, setting);
        if (entry->before && !g_str_equal(value, settings_text(entry->before->settings, setting)))
            append_setting(text, setting, value);
        else if (!settings_is_default(entry->head->settings, setting))
            append_setting(rest, setting, value);
    }
    if (rest->len > 0)
        text_join(text, "; ", rest->str);
    if (text->len == 0 && varied->len > 0)
        g_string_assign(text, "default settings");
    return g_string_free(text, false);
}

static char *describe_marks(const RunsPage *page, const RunEntry *entry)
{
    GString *marks = g_string_new(entry->name);
    if (!entry->sweep && g_strcmp0(entry->id, page->baseline) == 0)
        text_join(marks, ", ", "baseline");
    if (saved_run_is_outdated(entry->head))
        text_join(marks, ", ", "old");
    if (result_is_leaked(entry->head))
        text_join(marks, ", ", "leaked");
    return g_string_free(marks, false);
}

static void add_entry(Table *table, const RunsPage *page, const RunEntry *entry)
{
    const Result *head = entry->head;
    const RunDifferences *differences = page->differences;
    const Quantity *quantity = page->order.quantity;
    g_autofree char *when = time_as(entry->saved_at_us, differences->has_day ? "%F %R" : "%R"),
                    *marks = describe_marks(page, entry),
                    *settings = describe_settings(entry, differences->settings);
    table_row(table, TONE_PLAIN, "%s", when);
    table_text(table, TONE_ACCENT, "%s", marks);
    table_text(table, TONE_PLAIN, "%s", differences->has_data ? head->dataset_name : "");
    table_text(table, TONE_PLAIN, "%s", differences->has_study ? head->study->choice.label : "");
    g_autoptr(GString) method =
        g_string_new(entry->row.method ? result_label(head, entry->row.method) : "");
    if (entry->row.count > 0)
        g_string_append_printf(method, ", %zu", entry->row.count);
    if (quantity_is_offset(quantity, head->settings))
        g_string_append_printf(method, ", %s", leading_quantity(head->settings)->heading);
    table_text(table, TONE_PLAIN, "%s", method->str);
    table_figure(table, TONE_PLAIN, quantity->decimals, entry->score);
    table_change(table, TONE_PLAIN, quantity->decimals, entry->change);
    table_text(table, TONE_PLAIN, "%s", settings);
}

Table *runs_table(const RunsPage *page)
{

    g_autoptr(Table) table =
        table_new("Saved runs: %zu, %s first%s", page->entries->len + page->list->unread,
                  page->order.is_by_score ? "best" : "newest",
                  page->list->unread > 0 ? ", still reading" : "");
    TABLE_HEADINGS(table, "saved", "", "data", "study", "method", page->order.quantity->heading,
                   "change", "what differs");
    table->text_columns = table_columns(table);
    for (size_t i = page->first; i < MIN(page->end, page->entries->len); i++)
        add_entry(table, page, &g_array_index(page->entries, RunEntry, i));
    return table_without_empty_columns(table);
}

static void add_comparison(Table *table, const Result *result, const Result *other, Row row,
                           const Quantity *quantity)
{
    const Metric metric = metric_of(quantity);
    const int decimals = quantity->decimals;
    const Estimate own = result_estimate(result, row, metric);
    if (!other || !result_find(other, row, metric) || other->study != result->study) {
        table_interval(table, TONE_PLAIN, decimals, own.mean, other ? NAN : own.margin);
        table_link_row(table, row, NULL, metric);
        return;
    }
    /* Both means are over the subjects in common, if any, so that the change is their gap. */
    double shared = 0;
    const Estimate test = result_change(result, other, row, metric, &shared);
    table_figure(table, TONE_PLAIN, decimals, test.count ? shared : own.mean);
    table_link_row(table, row, NULL, metric);
    /* A row with no change has only its verdict. */
    const bool is_same = test.p == 1;
    const double theirs =
        test.count ? shared - test.mean : result_estimate(other, row, metric).mean;
    table_figure(table, TONE_PLAIN, decimals, is_same ? NAN : theirs);
    table_change_interval(table, difference_tone(test.mean, test.p), decimals,
                          is_same ? NAN : test.mean, test.margin);
    table_figure(table, TONE_FAINT, 0, is_same ? NAN : (double)test.count);
    table_verdict(table, test);
}

static void note_doubts(Table *table, const Result *result, const Result *other,
                        const GPtrArray *methods)
{
    if (!results_are_of_one_release(result, other))
        table_note(table, "%s", OTHER_RELEASE_CAVEAT);
    for (size_t i = 0; i < methods->len; i++) {
        const Row row = {methods->pdata[i], result->counts.values[0]};
        if (result_change(result, other, row, METRIC_SD, NULL).p < SIGNIFICANT_P &&
            (result_rests_on_one_seed(result, row.method) ||
             result_rests_on_one_seed(other, row.method))) {
            table_note(table, "%s", ONE_SEED_CAVEAT);
            return;
        }
    }
}

Table *comparison_table(const Result *result, const Result *other, const char *noun,
                        const Quantity *quantity)
{
    quantity = quantity_to_rank_by(quantity, result->settings);
    const Quantity *beside = quantity_beside(quantity);
    const char *const headings[] = {"this run", "other run", "change", "subjects", "verdict"};
    g_autoptr(Table) table =
        table_new("%s, %s%s%s%s", quantity->title, quantity->unit, other ? ", against " : "",
                  other ? noun : "",
                  other && !results_are_of_one_release(result, other) ? ": ANOTHER RELEASE" : "");
    table_row(table, TONE_PLAIN, "%s", result->study->method_noun);
    if (beside)
        table_text(table, TONE_PLAIN, "%s", beside->heading);
    for (size_t i = 0; i < (other ? G_N_ELEMENTS(headings) : 1); i++)
        table_text(table, TONE_PLAIN, "%s", headings[i]);
    if (!score_is_run(score_of(quantity), result->settings)) {
        table_note(table, "This run did not compute that score.");
        return g_steal_pointer(&table);
    }
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len * result->counts.length; i++) {
        const Row row = {methods->pdata[i % methods->len], result->counts.values[i / methods->len]};
        if (row.count > 0)
            table_row(table, TONE_PLAIN, "%s, %zu direction%s%s", row.method, row.count,
                      plural(row.count), result_is_leaked(result) ? ", leaked" : "");
        else
            table_row(table, TONE_PLAIN, "%s", result_label(result, row.method));
        if (beside)
            table_figure(table, TONE_PLAIN, beside->decimals,
                         result_estimate(result, row, metric_of(beside)).mean);
        add_comparison(table, result, other, row, quantity);
    }
    if (other)
        note_doubts(table, result, other, methods);
    return table_without_empty_columns(table);
}
