#include "cli/output.h"
#include "cli/run_files.h"
#include "report/store.h"
#include "report/study_json.h"
#include "report/study_tables.h"

static const Option OPTION_PAPER = {"paper", .help = "Show the paper's figures beside ours"};
static const Option OPTION_COORDINATES = {
    "coordinates", "FILE",
    .help = "Write the first condition's embedding of the first fold as CSV"};
static const Option OPTION_SAVE = {
    "save", "FILE", .help = "Write the run for sweep --merge, and print only if --format is given"};

static void print_tables(const Invocation *invocation, const StudyResult *result)
{
    const Settings *settings = &result->origin.settings;
    const Format format = invocation->format;
    g_autofree char *folds =
        settings->only_fold ? g_strdup_printf("fold %d of %d", settings->only_fold, settings->folds)
                            : g_strdup_printf("%d folds", settings->folds);
    print_origin(format, &result->origin, folds);
    const StudyReport report = {.result = result,
                                .shows_paper = invocation_text(invocation, OPTION_PAPER.name)};
    StudyReport with_margins = report;
    with_margins.shows_margins = true;
    print_table(format, study_distortion_table(&with_margins, METRIC_SD));
    print_table(format, study_distortion_table(&report, METRIC_MIDDLEBROOKS));
    bool has_embedding = false;
    for (size_t i = 0; i < condition_count(); i++) {
        has_embedding |= result->conditions[i].folds_embedded > 0;
        if (result->conditions[i].folds_embedded > 0)
            print_table(format, study_correlation_table(&report, i));
    }
    if (has_embedding)
        print_table(format, study_model_table(&report));
    if (settings->conditions) {
        print_table(format, study_verdict_table(&report));
        print_table(format, study_p_value_table(&report));
    }
    g_autofree char *findings = study_findings(result);
    print_paragraph(format, findings);
}

static bool run_study(const Invocation *invocation, GError **error)
{
    const char *coordinates = invocation_text(invocation, OPTION_COORDINATES.name),
               *figures = invocation_text(invocation, OPTION_FIGURES.name);
    const char *save = invocation_text(invocation, OPTION_SAVE.name);
    Settings settings = settings_default();
    if (!invocation_settings(invocation, &settings, error) ||
        !workspace_prepare_figures(invocation, error))
        return false;
    g_autoptr(Workspace) workspace =
        workspace_open(invocation, &settings, coordinates || figures, error);
    g_autoptr(Record) record =
        workspace ? workspace_record(workspace, &settings, FOR_STUDY, "study", error) : NULL;
    if (!record)
        return false;
    const bool prints = !save || invocation_text(invocation, OPTION_FORMAT.name);
    if (prints && !print_as_data(invocation->format, study_as_json(record->study), record->seconds,
                                 "condition"))
        print_tables(invocation, record->study);
    return (!save || record_write(record, save, error)) &&
           (!coordinates || write_coordinates(workspace, &settings, coordinates, error)) &&
           (!figures || write_study_figures(workspace, record->study, error));
}

const Command COMMAND_RUN = {
    "run",
    "Predict HRTFs from body measures, and cross-validate (study 1)",
    .purposes = FOR_STUDY,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PAPER, &OPTION_FIGURES, &OPTION_FIGURE_FORMAT, &OPTION_COORDINATES,
                &OPTION_SAVE},
    .run = run_study,
};
