#include "cli/study_command.h"

#include "datasets/destination.h"
#include "datasets/prediction_files.h"
#include "experiment/budget.h"
#include "experiment/caveats.h"
#include "experiment/saved_run.h"
#include "report/fit_tables.h"

const Option OPTION_SAVE = {"save", "FILE",
                            .help = "Save the run in FILE, for sweep --merge; the results are then "
                                    "printed only if you give --format"};
const Option OPTION_PREDICTIONS = {
    "predictions", "DIR",
    .help = "Write the test subjects' predictions as DIR/METHOD/SUBJECT.sofa"};

void remark_on_caveats(const Experiment *experiment)
{
    g_auto(GStrv) caveats = experiment_caveats(experiment);
    for (char **caveat = caveats; *caveat; caveat++)
        remark("%s", *caveat);
}

static WrittenPredictions *write_predictions(const Workspace *workspace,
                                             const Experiment *experiment, const char *folder,
                                             GError **error)
{
    if (!experiment_check_memory(experiment, error))
        return NULL;
    g_auto(ProgressLine) line = {workspace->invocation->command->name, 0};
    const Work work = {
        .pool = engine_pool(workspace->engine), .report = progress_report, .listener = &line};
    WrittenPredictions *written = prediction_files_write(experiment, folder, &work, error);
    progress_clear(&line);
    if (written && written->remark)
        remark("%s", written->remark);
    return written;
}

Workspace *study_command_open(const Invocation *invocation, Settings *settings, GError **error)
{
    const bool keeps_stages = option_text(invocation, &OPTION_FIGURES) ||
                              option_text(invocation, &OPTION_COORDINATES) ||
                              option_text(invocation, &OPTION_PREDICTIONS);
    return figures_prepare(invocation, error)
               ? workspace_open(invocation, settings, keeps_stages, error)
               : NULL;
}

/* A slip in an option must not cost a whole study. */
static bool check_outputs(const Workspace *workspace, const Experiment *experiment, GError **error)
{
    const char *save = option_text(workspace->invocation, &OPTION_SAVE);
    g_autoptr(Result) planned = result_for(experiment);
    g_autoptr(GPtrArray) embedded = embedded_methods(planned);
    if (settings_switch(planned->settings, &SETTING_BUDGET) && embedded->len == 0)
        remark("--budget adds nothing here: it needs a condition with an embedding, such as "
               "intra-iso");
    return check_table_option(workspace->invocation, planned, error) &&
           study_figures_check(workspace, planned, error) &&
           workspace_check_output(workspace, &OPTION_SAVE, error) &&
           (!save || destination_check_json(save, error));
}

bool study_command_run(const Workspace *workspace, const Study *study, Settings settings,
                       GError **error)
{
    const Invocation *invocation = workspace->invocation;
    const char *save = option_text(invocation, &OPTION_SAVE);
    Experiment experiment;
    if (!experiment_prepare(&experiment, workspace->engine, study, settings, error) ||
        !check_outputs(workspace, &experiment, error))
        return false;
    const char *folder = option_text(invocation, &OPTION_PREDICTIONS);
    g_autoptr(WrittenPredictions) written =
        folder ? write_predictions(workspace, &experiment, folder, error) : NULL;
    if (folder && !written)
        return false;
    g_autoptr(Session) session =
        workspace_session(workspace, study, settings, invocation->command->name, error);
    if (!session)
        return false;
    /* The mean alone is not what was asked for. */
    const bool has_nothing = settings_switch(settings, &SETTING_EXTERNAL_ONLY) &&
                             !has_external_methods(session->result->settings);
    const bool prints = !save || option_text(invocation, &OPTION_FORMAT);
    if ((has_nothing && !invocation_check_failures(invocation, error)) ||
        (save && !saved_run_write(session->result, save, error)) ||
        (prints && !print_result(invocation, session->result, error)))
        return false;
    remark_on_caveats(&session->experiment);
    return study_figures_write(workspace, session, error);
}
