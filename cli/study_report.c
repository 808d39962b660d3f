#include "cli/study_report.h"

#include "base/lists.h"
#include "experiment/caveats.h"
#include "experiment/saved_run.h"
#include "report/captions.h"
#include "report/findings.h"
#include "report/result_json.h"
#include "report/result_sheets.h"

#include <stdio.h>

const Option OPTION_TABLE = {
    "table", "NAME",
    .help = "Print only this table, such as bands or tests; all prints every table",
    .words = WORD_LIST("all", "overview", "counts", "budget", "bands", "scores", "localization",
                       "tests", "p-values", "left", "right", "middlebrooks", "correlations",
                       "models", "subjects", "paper"),
    .takes_other_words = true};
const Option OPTION_PAPER = {"paper",
                             .help = "Show the results of the study's paper beside earmap's"};

#define ALL_TABLES "all"

/* The names given, with commas between or by repeating the option. It may be empty. */
static char **tables_asked_for(const Invocation *invocation)
{
    char **texts = invocation_texts(invocation, OPTION_TABLE.name);
    g_autofree char *joined = texts ? g_strjoinv(",", texts) : g_strdup("");
    return g_strsplit(joined, ",", 0);
}

static bool is_data(Format format)
{
    return format == FORMAT_JSON || format == FORMAT_CSV;
}

static Report report_on(const Invocation *invocation, const Result *result)
{
    return (Report){.result = result,
                    .shows_paper = option_text(invocation, &OPTION_PAPER),
                    .shows_margins = true,
                    .is_for_paper = invocation->format != FORMAT_TABLE};
}

static const ResultSheet *sheet_named(const GArray *sheets, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(ALL_TABLES);
    for (size_t i = 0; i < sheets->len; i++) {
        const ResultSheet *sheet = &g_array_index(sheets, ResultSheet, i);
        if (g_str_equal(name, sheet->name) || g_str_equal(name, sheet->full_name))
            return sheet;
        text_join(names, ", ", sheet->name);
    }
    return fail_null(error, ERROR_USAGE, "this run has no table '%s'; give --table one of %s", name,
                     names->str);
}

bool check_table_option(const Invocation *invocation, const Result *planned, GError **error)
{
    g_auto(GStrv) names = tables_asked_for(invocation);
    if (names[0] && is_data(invocation->format) && (names[1] || g_str_equal(*names, ALL_TABLES)))
        return fail(error, ERROR_USAGE,
                    "CSV and JSON take one --table; without it they hold every figure");
    const Report report = report_on(invocation, planned);
    g_autoptr(GArray) sheets = result_sheets(&report, NULL);
    for (char **name = names; *name; name++) {
        if (!g_str_equal(*name, ALL_TABLES) && !sheet_named(sheets, *name, error))
            return false;
    }
    return true;
}

/* A LaTeX table floats away from the heading, so its caption says the same. */
static void print_sheet(Format format, const Report *report, const ResultSheet *sheet)
{
    g_autoptr(Table) table = sheet_table(report, sheet);
    if (format == FORMAT_LATEX) {
        g_autofree char *caption = result_caption(report->result, sheet_ears(sheet));
        table_note(table, "Data: %s%s, %s.%s", report->result->dataset_name,
                   report->result->is_simulated ? " (not real ears)" : "", caption,
                   table_has_margins(table) ? " Intervals are at 95%." : "");
    }
    print_folded_table(format, table_without_empty_columns(table));
}

void print_study_heading(Format format, const Result *result)
{
    g_autofree char *design = design_caption(result);
    const size_t all = result->subject_names->len, scored = result_scored_subjects(result);
    g_autofree char *detail = scored > 0 && scored < all
                                  ? g_strdup_printf("%zu of them scored, %s", scored, design)
                                  : g_strdup(design);
    print_heading(format, result->dataset_name, result->is_simulated, all, detail);
}

/* The answer comes first. */
static void print_whole(Format format, const Report *report, const GArray *sheets, bool has_all)
{
    print_study_heading(format, report->result);
    g_autofree char *verdict = result_verdict(report->result);
    print_paragraph(format, verdict);
    if (verdict)
        putchar('\n');
    g_autoptr(GString) others = g_string_new(NULL);
    for (size_t i = 0; i < sheets->len; i++) {
        const ResultSheet *sheet = &g_array_index(sheets, ResultSheet, i);
        if (has_all || sheet->is_default)
            print_sheet(format, report, sheet);
        else
            text_join(others, ", ", sheet->name);
    }
    g_string_append(g_string_prepend(others, "--table also gives: "), ".");
    if (!has_all && format == FORMAT_TABLE)
        print_paragraph(format, others->str);
}

bool print_result(const Invocation *invocation, const Result *result, GError **error)
{
    const Format format = invocation->format;
    const Report report = report_on(invocation, result);
    g_auto(GStrv) names = tables_asked_for(invocation), doubts = result_doubts(result);
    const bool has_all = g_strv_contains((const char *const *)names, ALL_TABLES);
    g_autoptr(GArray) sheets = result_sheets(&report, NULL);
    if (!names[0] && is_data(format)) {
        g_autoptr(json_t) seconds = result_seconds_as_json(result);
        print_as_data(format, result_as_json(result), seconds, result->study->method_noun);
    } else if (!names[0] || has_all) {
        print_whole(format, &report, sheets, has_all);
    }
    for (char **name = names; !has_all && *name; name++) {
        const ResultSheet *sheet = sheet_named(sheets, *name, error);
        if (!sheet)
            return false;
        print_sheet(format, &report, sheet);
    }
    fflush(stdout);
    for (char **doubt = doubts; *doubt; doubt++)
        remark("%s", *doubt);
    return true;
}
