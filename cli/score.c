#include "cli/folds.h"
#include "cli/study_command.h"
#include "datasets/prediction_files.h"
#include "datasets/sofa/sofa_write.h"
#include "experiment/subjects.h"
#include "methods/anthropometric/conditions.h"
#include "methods/scored.h"

#include <math.h>

/* The subjects whose files earmap wrote. It may have held out more than the default folds have. */
static GPtrArray *predicted_by_us(const Dataset *files, const Dataset *predicted)
{
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < predicted->subjects->len; i++) {
        const Subject *file = scored_file_for(files, dataset_subject(predicted, i));
        if (file && sofa_is_ours(file->source))
            g_ptr_array_add(subjects, predicted->subjects->pdata[i]);
    }
    return subjects;
}

static bool account_for_files(const Experiment *experiment, const Dataset *files, GError **error)
{
    const Cohort *cohort = experiment->cohort;
    const char *missing = NULL;
    size_t found = 0;
    for (size_t i = 0; i < cohort->tested_count; i++) {
        const Subject *subject = cohort_subject(cohort, cohort->first_tested + i);
        const bool has_file = scored_file_for(files, subject);
        found += has_file;
        if (!has_file && !missing)
            missing = subject->name;
    }
    if (files->absent->len > 0)
        remark("files named after no subject: %u, such as %s", files->absent->len,
               ((const Subject *)files->absent->pdata[0])->name);
    if (found < files->subjects->len)
        remark("files of subjects who are in no fold, and so not scored: %zu; --conditions none "
               "--everyone deals folds of all",
               files->subjects->len - found);
    if (found == 0)
        return fail(error, ERROR_DATA, "%s has no subject of these folds, such as %s.sofa",
                    files->folder, missing);
    if (missing)
        remark("subjects with no file, and so left out of every row: %zu of %zu, such as %s",
               cohort->tested_count - found, cohort->tested_count, missing);
    return true;
}

/* So that all rows are of the same subjects. */
static void keep_scored_subjects(Result *result, const Tally *scored)
{
    g_autofree double *scores = g_memdup2(scored->values, scored->length * sizeof(double));
    for (size_t subject = scored->length; subject-- > 0;) {
        if (!isnan(scores[subject]))
            continue;
        g_ptr_array_remove_index(result->subject_names, (unsigned)subject);
        for (size_t i = 0; i < result->tallies->len; i++) {
            Tally *tally = result->tallies->pdata[i];
            tally->length--;
            memmove(tally->values + subject, tally->values + subject + 1,
                    (tally->length - subject) * sizeof(double));
        }
    }
}

static bool score_files(const Workspace *workspace, const Experiment *experiment,
                        const Dataset *files, GError **error)
{
    g_autoptr(GArray) requests = requests_new();
    experiment_add_requests(experiment, false, requests);
    g_autoptr(Run) run =
        workspace_run(workspace, (const void *)requests->data, requests->len, error);
    if (!run)
        return false;
    g_autoptr(Result) result = result_of_run(experiment, run);
    const Tally *scored = result_find(result, (Row){METHOD_SCORED.choice.name, 0}, METRIC_SD);
    if (!scored)
        return fail(error, ERROR_DATA, "%s has no subject of the fold that is run; give another",
                    files->folder);
    keep_scored_subjects(result, scored);
    g_autofree char *remarks = dataset_remarks(files);
    if (remarks)
        remark("in %s, %s", files->folder, remarks);
    study_command_print(workspace->invocation, result);
    return true;
}

static bool score(const Invocation *invocation, GError **error)
{
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, false, error);
    if (!workspace)
        return false;
    const Dataset *other =
                      engine_data(workspace->engine, settings_text(settings, &SETTING_TEST_ON)),
                  *predicted = other ? other : workspace->dataset;
    Dataset *files = prediction_files_open(invocation->operands[0], predicted, error);
    if (!files)
        return false;
    engine_register(workspace->engine, SETTING_SCORED.name, files, (GDestroyNotify)dataset_free);
    settings = settings_with(settings, &SETTING_SCORED, SETTING_SCORED.name);
    g_autoptr(GPtrArray) ours = predicted_by_us(files, predicted);
    Experiment experiment;
    return folds_prepare(&experiment, workspace, settings, ours, error) &&
           account_for_files(&experiment, files, error) &&
           experiment_check_memory(&experiment, error) &&
           score_files(workspace, &experiment, files, error);
}

const Command COMMAND_SCORE = {
    .name = "score",
    .summary = "Score a folder of predictions, DIR/SUBJECT.sofa, beside the mean",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .settings = SETTING_LIST(&SETTING_METRICS, &SETTING_SCORED_PART, &SETTING_FOLDS,
                             &SETTING_ONLY_FOLD, &SETTING_SHUFFLE, &SETTING_SEED, &SETTING_SUBJECTS,
                             &SETTING_EVERYONE, &SETTING_TEST_ON, &SETTING_CONDITIONS),
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE},
    .run = score,
};
