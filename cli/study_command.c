#include "cli/study_command.h"

#include "cli/study_report.h"
#include "datasets/destination.h"
#include "datasets/prediction_files.h"
#include "experiment/caveats.h"
#include "experiment/saved_run.h"
#include "report/findings.h"
#include "report/result_json.h"

const Option OPTION_SAVE = {
    "save", "FILE", .help = "Write the run for sweep --merge, and print only if --format is given"};
const Option OPTION_PREDICTIONS = {
    "predictions", "DIR", .help = "Write the held-out predictions as DIR/METHOD/SUBJECT.sofa"};

void remark_on_caveats(const Experiment *experiment)
{
    g_auto(GStrv) caveats = experiment_caveats(experiment);
    for (char **caveat = caveats; *caveat; caveat++)
        remark("%s", *caveat);
}

void study_command_print(const Invocation *invocation, const Result *result)
{
    g_autoptr(json_t) seconds = result_seconds_as_json(result);
    if (print_as_data(invocation->format, result_as_json(result), seconds,
                      result->study->method_noun))
        return;
    print_study(invocation, result);
    g_autofree char *findings = result_findings(result);
    print_paragraph(invocation->format, findings);
}

/* The run also has all that the study's table needs, so a session is over at once while
 * it lives. */
static Run *write_predictions(const Workspace *workspace, Settings settings, const char *folder,
                              GError **error)
{
    Experiment experiment;
    if (!experiment_prepare(&experiment, workspace->engine, workspace->invocation->command->study,
                            settings, error) ||
        !experiment_check_memory(&experiment, error) ||
        !prediction_files_prepare(&experiment, folder, error))
        return NULL;
    g_autoptr(GArray) requests = prediction_files_requests(&experiment, folder);
    Run *run = workspace_run(workspace, (const void *)requests->data, requests->len, error);
    g_autofree char *unwritten = run ? prediction_files_remark(run) : NULL;
    if (unwritten)
        remark("%s", unwritten);
    return run;
}

Session *study_command_run(const Workspace *workspace, Settings settings, GError **error)
{
    const Invocation *invocation = workspace->invocation;
    const char *save = invocation_text(invocation, OPTION_SAVE.name);
    if (!workspace_check_output(workspace, &OPTION_SAVE, error) ||
        (save && !destination_check_json(save, error)))
        return NULL;
    const char *folder = invocation_text(invocation, OPTION_PREDICTIONS.name);
    g_autoptr(Run) written = folder ? write_predictions(workspace, settings, folder, error) : NULL;
    if (folder && !written)
        return NULL;
    g_autoptr(Session) session = workspace_session(workspace, invocation->command->study, settings,
                                                   invocation->command->name, error);
    if (session && (!save || invocation_text(invocation, OPTION_FORMAT.name)))
        study_command_print(invocation, session->result);
    return session && (!save || saved_run_write(session->result, save, error))
               ? g_steal_pointer(&session)
               : NULL;
}
