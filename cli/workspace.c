#include "cli/workspace.h"

#include "base/files.h"
#include "datasets/adoption.h"

Workspace *workspace_open(const Invocation *invocation, Settings *settings, bool keeps_stages,
                          GError **error)
{
    Dataset *dataset = invocation_dataset(invocation, *settings, error);
    if (!dataset)
        return NULL;
    if (dataset->is_simulated)
        remark("using the simulated cohort; earmap fetch downloads real data");
    if (dataset->absent->len > 0)
        remark("subjects left out: %u, such as %s; earmap info says why", dataset->absent->len,
               ((const Subject *)dataset->absent->pdata[0])->name);
    Workspace *workspace = g_new(Workspace, 1);
    Engine *engine = engine_new(invocation->threads, keeps_stages ? engine_spare_bytes() : 0);
    *workspace = (Workspace){.invocation = invocation,
                             .engine = engine,
                             .dataset = dataset_adopt(engine, dataset, settings, &SETTING_DATA)};
    return workspace;
}

void workspace_close(Workspace *workspace)
{
    g_autofree char *remarks = dataset_remarks(workspace->dataset);
    if (remarks)
        remark("%s", remarks);
    engine_free(workspace->engine);
    g_free(workspace);
}

bool workspace_spares_inputs(const Workspace *workspace, const Option *output, GError **error)
{
    const char *path = invocation_text(workspace->invocation, output->name);
    if (path && dataset_holds_file(workspace->dataset, path))
        return fail(error, ERROR_USAGE,
                    "--%s %s would replace a file of the database; give another name", output->name,
                    path);
    return invocation_spares_inputs(workspace->invocation, output, error);
}

bool workspace_check_output(const Workspace *workspace, const Option *output, GError **error)
{
    const char *path = invocation_text(workspace->invocation, output->name);
    return !path || (workspace_spares_inputs(workspace, output, error) &&
                     file_make_folder_for(path, error) && file_check_writable(path, error));
}

Session *workspace_session(const Workspace *workspace, const Study *study, Settings settings,
                           const char *label, GError **error)
{
    const bool uses_store = !invocation_text(workspace->invocation, OPTION_NO_CACHE.name);
    g_autoptr(Session) session =
        session_start(workspace->engine, study, settings, uses_store, error);
    if (!session || !await_run(session->run, label, error))
        return NULL;
    session_update(session);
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

bool workspace_write_figure(const Workspace *workspace, const char *name, GPtrArray *plots,
                            GError **error)
{
    return figures_write(workspace->invocation, workspace->dataset->name, name, plots, error);
}
