#include "cli/study_command.h"

#include "experiment/saved_run.h"
#include "report/findings.h"
#include "report/result_json.h"

const Option OPTION_SAVE = {
    "save", "FILE", .help = "Write the run for sweep --merge, and print only if --format is given"};

static void print_result(const Invocation *invocation, const Result *result,
                         void (*print)(const Invocation *, const Result *))
{
    g_autoptr(json_t) seconds = result_seconds_as_json(result);
    if (print_as_data(invocation->format, result_as_json(result), seconds,
                      result->study->method_noun))
        return;
    print(invocation, result);
    g_autofree char *findings = result_findings(result);
    print_paragraph(invocation->format, findings);
}

Session *study_command_run(const Workspace *workspace, Settings settings,
                           void (*print)(const Invocation *, const Result *), GError **error)
{
    const Invocation *invocation = workspace->invocation;
    const char *save = invocation_text(invocation, OPTION_SAVE.name);
    if (!workspace_check_output(workspace, &OPTION_SAVE, error))
        return NULL;
    g_autoptr(Session) session = workspace_session(workspace, invocation->command->study, settings,
                                                   invocation->command->name, error);
    if (session && (!save || invocation_text(invocation, OPTION_FORMAT.name)))
        print_result(invocation, session->result, print);
    return session && (!save || saved_run_write(session->result, save, error))
               ? g_steal_pointer(&session)
               : NULL;
}
