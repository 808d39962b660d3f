#include "cli/run_files.h"
#include "cli/study_command.h"
#include "report/fit_tables.h"
#include "report/test_tables.h"
#include "scores/sd.h"

static const Option OPTION_PAPER = {"paper", .help = "Show the paper's figures beside ours"};
static const Option OPTION_COORDINATES = {
    "coordinates", "FILE",
    .help = "Write the first condition's embedding of the first fold as CSV"};

static void print_tests(Format format, const Report *report)
{
    g_autoptr(GPtrArray) quantities = result_quantities(report->result);
    for (size_t i = 0; i < quantities->len; i++) {
        if (((const Quantity *)quantities->pdata[i])->is_error)
            print_table(format, verdict_table(report, quantities->pdata[i]));
    }
    print_table(format, p_value_table(report));
}

static void print_tables(const Invocation *invocation, const Result *result)
{
    const Format format = invocation->format;
    const int folds = settings_number(result->settings, &SETTING_FOLDS),
              only = settings_number(result->settings, &SETTING_ONLY_FOLD);
    g_autofree char *detail =
        only ? g_strdup_printf("fold %d of %d", only, folds) : g_strdup_printf("%d folds", folds);
    print_heading(format, result->dataset_name, result->is_simulated, result->subject_names->len,
                  detail);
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
    if (!g_str_equal(settings_text(result->settings, &SETTING_CONDITIONS),
                     SETTING_CONDITIONS.zero_word))
        print_tests(format, &report);
}

static bool run_study(const Invocation *invocation, GError **error)
{
    const char *coordinates = invocation_text(invocation, OPTION_COORDINATES.name),
               *figures = invocation_text(invocation, OPTION_FIGURES.name);
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error) || !figures_prepare(invocation, error))
        return false;
    g_autoptr(Workspace) workspace =
        workspace_open(invocation, &settings, coordinates || figures, error);
    if (!workspace || !workspace_check_output(workspace, &OPTION_COORDINATES, error))
        return false;
    g_autoptr(Session) session = study_command_run(workspace, settings, print_tables, error);
    return session && (!coordinates || write_coordinates(workspace, session, coordinates, error)) &&
           (!figures || write_study_figures(workspace, session, error));
}

const Command COMMAND_RUN = {
    .name = "run",
    .summary = "Predict HRTFs from body measures, and cross-validate (study 1)",
    .study = &STUDY_FROM_MEASURES,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PAPER, FIGURE_OPTIONS, &OPTION_COORDINATES, &OPTION_SAVE},
    .run = run_study,
};
