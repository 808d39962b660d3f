#include "cli/fold_tables.h"

#include "experiment/caveats.h"
#include "report/fit_tables.h"
#include "report/test_tables.h"
#include "scores/sd.h"

const Option OPTION_PAPER = {"paper", .help = "Show the paper's figures beside ours"};

static void append_databases(GString *text, const char *lead, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, DATABASE_SEPARATOR, 0);
    for (char **name = each; *name; name++) {
        g_autofree char *last = g_filename_display_basename(*name);
        g_string_append_printf(text, "%s%s", name == each ? lead : " and ", last);
    }
}

char *describe_split(Settings settings)
{
    const int folds = settings_number(settings, &SETTING_FOLDS),
              only = settings_number(settings, &SETTING_ONLY_FOLD);
    GString *text = g_string_new(NULL);
    if (!settings_is_default(settings, &SETTING_TEST_ON))
        append_databases(text, "trained on ", settings_text(settings, &SETTING_DATA));
    else if (only)
        g_string_printf(text, "fold %d of %d", only, folds);
    else
        g_string_printf(text, "%d folds", folds);
    append_databases(text, ", also trained on ", settings_text(settings, &SETTING_ALSO_TRAIN));
    return g_string_free(text, false);
}

void print_fold_heading(Format format, const Result *result)
{
    g_autofree char *detail = describe_split(result->settings);
    print_heading(format, result->dataset_name, result->is_simulated, result->subject_names->len,
                  detail);
}

void remark_on_caveats(const Experiment *experiment)
{
    g_auto(GStrv) caveats = experiment_caveats(experiment);
    for (char **caveat = caveats; *caveat; caveat++)
        remark("%s", *caveat);
}

static void print_tests(Format format, const Report *report)
{
    g_autoptr(GPtrArray) quantities = result_quantities(report->result);
    for (size_t i = 0; i < quantities->len; i++) {
        if (((const Quantity *)quantities->pdata[i])->is_error)
            print_table(format, verdict_table(report, quantities->pdata[i]));
    }
    print_table(format, p_value_table(report));
}

void print_fold_tables(const Invocation *invocation, const Result *result)
{
    const Format format = invocation->format;
    print_fold_heading(format, result);
    const Report report = {.result = result,
                           .shows_paper = invocation_text(invocation, OPTION_PAPER.name)};
    Report with_margins = report;
    with_margins.shows_margins = true;
    print_table(format, band_table(&with_margins, quantity_named(KEY_SD)));
    if (!settings_is_default(result->settings, &SETTING_METRICS))
        print_table(format, scores_table(&with_margins));
    print_table(format, band_table(&report, quantity_named(KEY_MIDDLEBROOKS)));
    g_autoptr(GPtrArray) embedded = embedded_methods(result);
    for (size_t i = 0; i < embedded->len; i++)
        print_table(format, correlation_table(&report, embedded->pdata[i]));
    if (embedded->len > 0)
        print_table(format, model_table(&report));
    g_autoptr(GArray) pairs = result_pairs(result);
    if (pairs->len > 0)
        print_tests(format, &report);
}
