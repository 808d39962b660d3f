#include "cli/study_command.h"

#include "cli/study_report.h"
#include "datasets/destination.h"
#include "datasets/prediction_files.h"
#include "experiment/caveats.h"
#include "experiment/saved_run.h"

const Option OPTION_SAVE = {
    "save", "FILE", .help = "Save the run in FILE, for sweep --merge; print only with --format"};
const Option OPTION_PREDICTIONS = {
    "predictions", "DIR",
    .help = "Write the test subjects' predictions as DIR/METHOD/SUBJECT.sofa"};

void remark_on_caveats(const Experiment *experiment)
{
    g_auto(GStrv) caveats = experiment_caveats(experiment);
    for (char **caveat = caveats; *caveat; caveat++)
        remark("%s", *caveat);
}

static WrittenPredictions *write_predictions(const Workspace *workspace, const Study *study,
                                             Settings settings, const char *folder, GError **error)
{
    Experiment experiment;
    if (!experiment_prepare(&experiment, workspace->engine, study, settings, error) ||
        !experiment_check_memory(&experiment, error))
        return NULL;
    g_auto(ProgressLine) line = {workspace->invocation->command->name, 0};
    const Work work = {
        .pool = engine_pool(workspace->engine), .report = progress_report, .listener = &line};
    WrittenPredictions *written = prediction_files_write(&experiment, folder, &work, error);
    progress_clear(&line);
    if (written && written->remark)
        remark("%s", written->remark);
    return written;
}

Session *study_command_run(const Workspace *workspace, Settings settings, GError **error)
{
    return study_command_run_as(workspace, workspace->invocation->command->study, settings, error);
}

Session *study_command_run_as(const Workspace *workspace, const Study *study, Settings settings,
                              GError **error)
{
    const Invocation *invocation = workspace->invocation;
    const char *save = invocation_text(invocation, OPTION_SAVE.name);
    if (!check_table_option(invocation, error) ||
        !workspace_check_output(workspace, &OPTION_SAVE, error) ||
        (save && !destination_check_json(save, error)))
        return NULL;
    const char *folder = invocation_text(invocation, OPTION_PREDICTIONS.name);
    g_autoptr(WrittenPredictions) written =
        folder ? write_predictions(workspace, study, settings, folder, error) : NULL;
    if (folder && !written)
        return NULL;
    g_autoptr(Session) session =
        workspace_session(workspace, study, settings, invocation->command->name, error);
    if (!session)
        return NULL;
    /* The mean alone is not what was asked for. */
    const bool has_nothing = settings_switch(settings, &SETTING_EXTERNAL_ONLY) &&
                             !has_external_methods(session->result->settings);
    const bool prints = !save || invocation_text(invocation, OPTION_FORMAT.name);
    if ((has_nothing && !invocation_check_failures(invocation, error)) ||
        (save && !saved_run_write(session->result, save, error)) ||
        (prints && !print_result(invocation, session->result, error)))
        return NULL;
    remark_on_caveats(&session->experiment);
    return g_steal_pointer(&session);
}
