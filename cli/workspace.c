#include "cli/workspace.h"

#include "base/files.h"
#include "datasets/registration.h"

bool workspace_register(const Workspace *workspace, Settings *settings, GError **error)
{
    GPtrArray *datasets = workspace->datasets;
    const size_t known = datasets->len;
    if (!databases_open(workspace->engine, settings, datasets, error))
        return false;
    for (size_t i = known; i < datasets->len; i++) {
        const Dataset *dataset = datasets->pdata[i];
        if (dataset->is_simulated)
            remark("using the simulated cohort; earmap fetch downloads real data");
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
}

bool workspace_spares_inputs(const Workspace *workspace, const Option *output, GError **error)
{
    const char *path = invocation_text(workspace->invocation, output->name);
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
