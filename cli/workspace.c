#include "cli/workspace.h"

#include "base/files.h"
#include "base/lists.h"
#include "cli/interruption.h"
#include "datasets/externals.h"
#include "datasets/registration.h"

bool workspace_register(const Workspace *workspace, Settings *settings, GError **error)
{
    GPtrArray *datasets = workspace->datasets;
    const size_t known = datasets->len;
    if (!databases_open(workspace->engine, settings, datasets, error) ||
        !externals_open(workspace->engine, *settings, error))
        return false;
    for (size_t i = known; i < datasets->len; i++) {
        const Dataset *dataset = datasets->pdata[i];
        if (dataset->is_simulated)
            remark("using simulated ears; earmap fetch downloads real data");
        if (dataset->absent->len > 0)
            remark("subjects left out: %u, such as %s; earmap info%s%s says why",
                   dataset->absent->len, ((const Subject *)dataset->absent->pdata[0])->name,
                   i > 0 ? " on " : "", i > 0 ? dataset->name : "");
    }
    return true;
}

Workspace *workspace_open(const Invocation *invocation, Settings *settings, bool keeps_stages,
                          GError **error)
{

    g_autoptr(Workspace) workspace = g_new(Workspace, 1);
    *workspace = (Workspace){
        .invocation = invocation,
        .engine = engine_new(invocation->threads, keeps_stages ? engine_spare_bytes() : 0),
        .datasets = g_ptr_array_new()};
    if (settings_is_default(*settings, &SETTING_DATA)) {
        Dataset *dataset = invocation_dataset(invocation, *settings, error);
        if (!dataset)
            return NULL;
        dataset_register(workspace->engine, dataset, settings, &SETTING_DATA);
    }
    if (!workspace_register(workspace, settings, error))
        return NULL;
    workspace->dataset = workspace->datasets->pdata[0];
    return g_steal_pointer(&workspace);
}

void workspace_close(Workspace *workspace)
{
    for (size_t i = 0; i < workspace->datasets->len; i++) {
        g_autofree char *remarks = dataset_remarks(workspace->datasets->pdata[i]);
        if (remarks)
            remark("%s", remarks);
    }
    g_ptr_array_unref(workspace->datasets);
    engine_free(workspace->engine);
    g_free(workspace);
    interruption_obey();
}

bool workspace_spares_inputs(const Workspace *workspace, const Option *output, GError **error)
{
    const char *path = option_text(workspace->invocation, output);
    for (size_t i = 0; path && i < workspace->datasets->len; i++) {
        if (file_is_among(path, ((const Dataset *)workspace->datasets->pdata[i])->files))
            return fail(error, ERROR_USAGE,
                        "--%s %s would replace a file of the database; give another name",
                        output->name, path);
    }
    return invocation_spares_inputs(workspace->invocation, output, error);
}

bool workspace_check_output(const Workspace *workspace, const Option *output, GError **error)
{
    const char *path = option_text(workspace->invocation, output);
    return !path || (workspace_spares_inputs(workspace, output, error) &&
                     file_make_folder_for(path, error) && file_check_writable(path, error));
}

static bool waits_only_for_external(const Run *run)
{
    for (size_t i = 0; i < run_length(run); i++) {
        if (run_request(run, i)->optional)
            return true;
        if (!run_value(run, i))
            return false;
    }
    return false;
}

/* Once all else is done, Ctrl-C first ends just the plug-ins, so that the rest is still printed. */
static bool await_session(const Session *session, const char *label, GError **error)
{
    Engine *engine = session->experiment.engine;
    const Settings settings = session->experiment.settings;
    g_auto(ProgressLine) line = {label, 0};
    while (!settings_is_default(settings, &SETTING_PLUGIN) && run_wait(session->run)) {
        progress_show(&line, run_fraction(session->run));
        if (waits_only_for_external(session->run))
            interruption_defer(engine);
        if (interruption_has_come())
            externals_stop(engine, settings);
    }
    interruption_stop_deferring();
    progress_clear(&line);
    return await_run(session->run, label, error);
}

static void remark_once(const char *text)
{
    if (!is_news(text))
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        remark("%s%s", line == lines ? "" : "  ", *line);
}

static void remark_on_externals(const Workspace *workspace, const Session *session)
{
    g_auto(GStrv) remarks = externals_remarks(&session->experiment);
    for (char **each = remarks; *each && has_external_methods(session->result->settings); each++)
        remark_once(*each);
    for (size_t i = 0; i < session->failures->len; i++) {
        const char *failure = session->failures->pdata[i];
        remark_once(failure);
        g_autofree char *name = g_strndup(failure, strcspn(failure, " "));
        if (!names_include(workspace->invocation->failed, name))
            g_ptr_array_add(workspace->invocation->failed, g_steal_pointer(&name));
    }
}

Session *workspace_session(const Workspace *workspace, const Study *study, Settings settings,
                           const char *label, GError **error)
{
    interruption_obey();
    const bool uses_store = !option_text(workspace->invocation, &OPTION_NO_CACHE);
    g_autoptr(Session) session =
        session_start(workspace->engine, study, settings, uses_store, error);
    if (!session || !externals_check_subjects(&session->experiment, error) ||
        !await_session(session, label, error))
        return NULL;
    session_update(session);
    remark_on_externals(workspace, session);
    if (session->result->subject_names->len == 0)
        return fail_null(
            error, ERROR_DATA,
            "the predictions have no tested subject in common; score them one at a time");
    while (!session_is_settled(session))
        engine_wait(workspace->engine);
    if (session_save_error(session))
        remark("the run was not saved: %s", session_save_error(session)->message);
    return g_steal_pointer(&session);
}

Run *workspace_run(const Workspace *workspace, const Request *requests, size_t count,
                   GError **error)
{
    g_autoptr(Run) run = run_start(workspace->engine, requests, count);
    return await_run(run, workspace->invocation->command->name, error) ? g_steal_pointer(&run)
                                                                       : NULL;
}
