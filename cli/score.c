/* earmap score is run or sparse --with scored=PATH --external-only, whichever the predictions
 * belong to. */
#include "cli/folds.h"
#include "cli/study_command.h"
#include "datasets/external/finished_files.h"

#define ROW_NAME "scored"

/* `theirs` is the one that the predictions record. Without that, the options decide. */
static const Study *choose_study(const Invocation *invocation, const Study *theirs, GError **error)
{
    if (!theirs)
        return invocation_study(invocation, error);
    const Setting *stray = invocation_stray_setting(invocation, theirs);
    if (stray)
        return fail_null(error, ERROR_USAGE,
                         "%s was made in study %s, which has no --%s; leave that option out",
                         invocation->operands[0], theirs->choice.label, stray->name);
    return theirs;
}

/* Files that earmap wrote without a record may hold out more than the default folds have. */
static bool deal_folds(const Workspace *workspace, const FinishedFiles *files, Settings *settings,
                       GError **error)
{
    const Dataset *other =
                      engine_data(workspace->engine, settings_text(*settings, &SETTING_TEST_ON)),
                  *tested = other ? other : workspace->dataset;
    g_autoptr(GPtrArray) covered = g_ptr_array_new();
    for (size_t i = 0; finished_set(files, 0)->is_ours && i < tested->subjects->len; i++) {
        if (finished_files_have(files, dataset_subject(tested, i)->name))
            g_ptr_array_add(covered, tested->subjects->pdata[i]);
    }
    Experiment experiment;
    if (!folds_prepare(&experiment, workspace, *settings, covered, error))
        return false;
    *settings = experiment.settings;
    return true;
}

static const Study *read_settings(const Invocation *invocation, Settings *settings, GError **error)
{
    if (!invocation_settings(invocation, settings, error))
        return NULL;
    const char *others = settings_text(*settings, &SETTING_WITH);
    g_autofree char *with = g_strconcat(ROW_NAME "=", invocation->operands[0],
                                        *others ? REPEAT_SEPARATOR : "", others, NULL);
    const Study *theirs = NULL;
    if (!settings_parse(settings, &SETTING_WITH, with, error) ||
        !invocation_follow_files(invocation, settings, &theirs, error))
        return NULL;
    const Study *study = choose_study(invocation, theirs, error);
    if (study && !setting_given(invocation, study->methods))
        *settings = settings_with(*settings, &SETTING_EXTERNAL_ONLY, "on");
    return study;
}

static bool score(const Invocation *invocation, GError **error)
{

    Settings settings = {0};
    const Study *study = read_settings(invocation, &settings, error);
    g_autoptr(FinishedFiles) files =
        study ? finished_files_list(invocation->operands[0], error) : NULL;
    if (!files)
        return false;
    g_autoptr(Workspace) workspace = study_command_open(invocation, &settings, error);
    const PredictionSet *set = finished_set(files, 0);
    if (!workspace ||
        (!study->leaves_one_out && !set->record && !deal_folds(workspace, files, &settings, error)))
        return false;
    if (!study_command_run(workspace, study, settings, error))
        return false;
    if (settings_switch(settings, &SETTING_EXTERNAL_ONLY))
        remark("to test against the built-in methods too, add --%s all", study->methods->name);
    return true;
}

const Command COMMAND_SCORE = {
    .name = "score",
    .summary = "Score your own predictions, from SOFA files or arrays",
    .operands = "PATH",
    .min_operands = 1,
    .max_operands = 1,
    .takes_any_study = true,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_TABLE, STUDY_FIGURE_OPTIONS, &OPTION_SAVE},
    .run = score,
};
