#include "cli/folds.h"

static bool print_split(const Invocation *invocation, GError **error)
{
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, false, error);
    Experiment experiment;
    if (!workspace || !folds_prepare(&experiment, workspace, settings, NULL, error))
        return false;
    g_autoptr(Run) run = workspace_run(
        workspace, &(Request){.stage = &STAGE_FOLDS, .settings = experiment.staged}, 1, error);
    if (!run)
        return false;
    const uint32_t *folds = run_value(run, 0);
    const Cohort *cohort = experiment.cohort;
    Table *table = table_new("The fold in which each subject is held out");
    TABLE_HEADINGS(table, "subject", "fold");
    for (size_t i = 0; i < cohort->tested_count; i++) {
        if (folds[i] == FOLD_NONE)
            continue;
        table_row(table, TONE_PLAIN, "%s", cohort_subject(cohort, cohort->first_tested + i)->name);
        table_figure(table, TONE_PLAIN, 0, folds[i] + 1);
    }
    print_table((Format)option_choice(invocation, &OPTION_FORMAT, FORMAT_CSV), table);
    return true;
}

const Command COMMAND_SPLIT = {
    .name = "split",
    .summary = "Print the fold in which earmap run tests each subject",
    .study = &STUDY_ANTHROPOMETRIC,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT},
    .run = print_split,
};
