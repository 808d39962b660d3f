/* earmap score is run or sparse --with scored=PATH --external-only, whichever the predictions
 * belong to. */
#include "cli/folds.h"
#include "cli/study_command.h"
#include "cli/study_figures.h"
#include "cli/study_report.h"
#include "datasets/external/finished_files.h"

#define ROW_NAME "scored"

/* A setting that was given, and that the study lacks; NULL if there is none. */
static const Setting *stray_setting(const Invocation *invocation, const Study *study)
{
    g_autoptr(GPtrArray) offered = command_settings(invocation->command);
    EACH_SETTING (setting, offered) {
        if (invocation_text(invocation, setting->name) && !study_has(study, setting))
            return setting;
    }
    return NULL;
}

/* `theirs` is the one that the predictions record. Without that, the options decide. */
static const Study *choose_study(const Invocation *invocation, const Study *theirs, GError **error)
{
    for (size_t i = 0; study_at(i); i++) {
        if ((!theirs || theirs == study_at(i)) && !stray_setting(invocation, study_at(i)))
            return study_at(i);
    }
    if (!theirs)
        return fail_null(error, ERROR_USAGE, "--%s and --%s belong to different studies; give one",
                         stray_setting(invocation, study_at(0))->name,
                         stray_setting(invocation, study_at(1))->name);
    return fail_null(
        error, ERROR_USAGE, "%s was made in study %s, which has no --%s; do without it",
        invocation->operands[0], theirs->choice.label, stray_setting(invocation, theirs)->name);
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
        !invocation_adopt(invocation, settings, &theirs, error))
        return NULL;
    const Study *study = choose_study(invocation, theirs, error);
    if (study && !invocation_text(invocation, study->methods->name))
        *settings = settings_with(*settings, &SETTING_EXTERNAL_ONLY, "on");
    return study;
}

static bool score(const Invocation *invocation, GError **error)
{
    const bool has_figures = invocation_text(invocation, OPTION_FIGURES.name);
    Settings settings = {0};
    const Study *study = read_settings(invocation, &settings, error);
    g_autoptr(FinishedFiles) files =
        study ? finished_files_list(invocation->operands[0], error) : NULL;
    if (!files || !figures_prepare(invocation, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, has_figures, error);
    const PredictionSet *set = finished_set(files, 0);
    if (!workspace ||
        (!study->leaves_one_out && !set->record && !deal_folds(workspace, files, &settings, error)))
        return false;
    g_autoptr(Session) session = study_command_run_as(workspace, study, settings, error);
    if (session && settings_switch(settings, &SETTING_EXTERNAL_ONLY))
        remark("to test against the built-in methods too, add --%s all", study->methods->name);
    return session && (!has_figures || study_figures_write(workspace, session, error));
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
