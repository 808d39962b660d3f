#include "report/runs_report.h"

#include "report/study_tables.h"

#include <string.h>

static double mean_of(const Record *record, const ScoreRow *row)
{
    return estimate_mean(row->sd_db, record_origin(record)->subject_names->len).mean;
}

Table *runs_table(const GPtrArray *records, const Record *baseline)
{
    static const char *const headings[] = {"saved", "", "data", "study",
                                           "settings that differ from the defaults"};
    Table *table = table_new("Saved runs: %u", records->len);
    table->text_columns = G_N_ELEMENTS(headings);
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < records->len; i++) {
        const Record *record = records->pdata[i];
        const Origin *origin = record_origin(record);
        g_autoptr(GDateTime) time =
            g_date_time_new_from_unix_local(record->saved_at / G_USEC_PER_SEC);
        g_autofree char *when = time ? g_date_time_format(time, "%F %R") : g_strdup("?"),
                        *options = settings_as_options(&origin->settings, record->purpose);
        table_row(table, TONE_PLAIN, "%s", when);
        table_text(table, TONE_ACCENT, "%s", record == baseline ? "baseline" : "");
        table_text(table, TONE_PLAIN, "%s", origin->dataset_name);
        table_text(table, TONE_PLAIN, "%s",
                   record->study           ? "1"
                   : origin->settings.leak ? "2, leaked"
                                           : "2");
        table_text(table, TONE_PLAIN, "%s", g_strchug(options));
    }
    return table;
}

static const ScoreRow *row_named(const GArray *rows, const char *name)
{
    for (size_t i = 0; i < rows->len; i++) {
        if (strcmp(g_array_index(rows, ScoreRow, i).name, name) == 0)
            return &g_array_index(rows, ScoreRow, i);
    }
    return NULL;
}

Table *comparison_table(const Record *record, const Record *baseline)
{
    static const char *const headings[] = {"", "this run", "baseline", "change", "+/-", "p ", "n"};
    const bool compares = baseline && baseline != record;
    Table *table = table_new("Spectral distortion, dB%s",
                             compares ? ", against the baseline by paired t-test" : "");
    table_headings(table, headings, compares ? G_N_ELEMENTS(headings) : 2);
    g_autoptr(GArray) rows = record_rows(record),
                      theirs = record_rows(compares ? baseline : record);
    for (size_t i = 0; i < rows->len; i++) {
        const ScoreRow *row = &g_array_index(rows, ScoreRow, i),
                       *other = row_named(theirs, row->name);
        table_row(table, TONE_PLAIN, "%s", row->name);
        if (!compares || !other) {
            table_figure(table, TONE_PLAIN, 3, mean_of(record, row));
            continue;
        }
        const Estimate test = origin_compare(record_origin(record), row->sd_db,
                                             record_origin(baseline), other->sd_db);
        /* Both means are over the subjects in common, if any, so that the change is their gap. */
        g_autofree double *zeros = g_new0(double, record_origin(baseline)->subject_names->len);
        const double ours =
            origin_compare(record_origin(record), row->sd_db, record_origin(baseline), zeros).mean;
        const bool is_disjoint = test.count == 0;
        table_figure(table, TONE_PLAIN, 3, is_disjoint ? mean_of(record, row) : ours);
        table_figure(table, TONE_PLAIN, 3,
                     is_disjoint ? mean_of(baseline, other) : ours - test.mean);
        table_sd_change(table, 3, test);
        table_figure(table, TONE_PLAIN, 3, test.margin);
        table_p_value(table, TONE_PLAIN, test.p);
        table_figure(table, TONE_FAINT, 0, (double)test.count);
    }
    return table;
}
