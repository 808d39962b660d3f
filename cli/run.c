#include "base/files.h"
#include "cli/invocation.h"
#include "cli/output.h"
#include "report/coordinates.h"
#include "report/study_json.h"
#include "report/study_tables.h"
#include "report/table_formats.h"
#include "study/study.h"

static const Option OPTION_PAPER = {"paper", .help = "Show the paper's figures beside ours"};

static const Option OPTION_COORDINATES = {
    "coordinates", "FILE",
    .help = "Write the first fold's embedding by the first condition as CSV"};

static bool write_coordinates(Engine *engine, const Settings *settings, const char *path,
                              GError **error)
{
    size_t condition = 0;
    while (!condition_is_chosen(settings, condition))
        condition++;
    if (!condition_at(condition)->reducer)
        return fail(error, ERROR_USAGE, "--coordinates needs a condition that has an embedding");
    const Job job = study_embedding_job(condition, (size_t)MAX(settings->only_fold, 1) - 1);
    g_autoptr(Run) run = run_start(engine, settings, &job, 1, false);
    if (!await_run(run, "embedding", error))
        return false;
    g_autoptr(Table) table =
        coordinates_table(run_value(run, 0, job.stages[0]), run_value(run, 0, job.stages[1]),
                          run_value(run, 0, job.stages[2]), (size_t)settings->dims);
    g_autoptr(GString) text = g_string_new(NULL);
    table_as_csv(table, text);
    return file_write(path, text->str, text->len, error);
}

static void print_tables(const Dataset *dataset, const StudyResult *result, bool shows_paper)
{
    const Settings *settings = &result->settings;
    g_autofree char *folds =
        settings->only_fold ? g_strdup_printf("fold %d of %d", settings->only_fold, settings->folds)
                            : g_strdup_printf("%d folds", settings->folds);
    print_dataset_line(dataset, result->subject_names->len, folds);
    const StudyReport report = {.result = result, .shows_paper = shows_paper};
    StudyReport with_margins = report;
    with_margins.shows_margins = true;
    print_table(study_distortion_table(&with_margins, METRIC_SD));
    print_table(study_distortion_table(&report, METRIC_MIDDLEBROOKS));
    if (!settings->conditions)
        return;
    for (size_t i = 0; i < condition_count(); i++) {
        if (result->conditions[i].folds_embedded > 0)
            print_table(study_correlation_table(&report, i));
    }
    print_table(study_model_table(&report));
    print_table(study_verdict_table(&report));
    print_table(study_p_value_table(&report));
    g_autofree char *findings = study_findings(result);
    if (findings)
        print_paragraph(findings);
}

static bool run_study(const Invocation *invocation, GError **error)
{
    const int64_t start_us = g_get_monotonic_time();
    Settings settings = settings_default();
    if (!invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Dataset) dataset = invocation_dataset(invocation, &settings, error);
    if (!dataset)
        return false;
    remark_on_dataset(dataset);
    g_autoptr(Engine) engine =
        engine_new(dataset, invocation->threads,
                   invocation_text(invocation, OPTION_COORDINATES.name) ? SIZE_MAX : 0);
    g_autoptr(Run) run = study_start(engine, &settings, error);
    if (!run || !await_run(run, "study", error))
        return false;
    const char *coordinates = invocation_text(invocation, OPTION_COORDINATES.name);
    if (coordinates && !write_coordinates(engine, &settings, coordinates, error))
        return false;
    g_autoptr(StudyResult) result = result_of_run(dataset, run);
    g_autoptr(GArray) times = engine_times(engine);
    g_autoptr(json_t) json = study_as_json(result);
    json_object_set_new(json, "seconds",
                        json_seconds(times, (double)(g_get_monotonic_time() - start_us) / 1e6));
    if (invocation->format == FORMAT_JSON)
        print_json(json);
    else if (invocation->format == FORMAT_CSV)
        print_csv(json_as_tidy_table(json, "condition"));
    else
        print_tables(dataset, result, invocation_text(invocation, OPTION_PAPER.name));
    return true;
}

const Command COMMAND_RUN = {
    "run",
    "Predict HRTFs from body measures, and cross-validate (study 1)",
    .purposes = FOR_STUDY,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PAPER, &OPTION_COORDINATES},
    .run = run_study,
};
