#include "cli/workspace.h"

#include "base/files.h"
#include "datasets/adoption.h"
#include "report/export.h"

const Option OPTION_FIGURES = {"figures", "DIR",
                               .help = "Write the explorer's plots into this folder"};
const Option OPTION_FIGURE_FORMAT = {"figure-format", "NAME",
                                     .help = "svg, the default, pdf or png"};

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

static char *figure_path(const Invocation *invocation, const char *name, GError **error)
{
    static const char *const formats[] = {"svg", "pdf", "png", NULL};
    size_t format = 0;
    if (!invocation_word(invocation, OPTION_FIGURE_FORMAT.name, formats, &format, error))
        return NULL;
    return g_strdup_printf("%s/%s.%s", invocation_text(invocation, OPTION_FIGURES.name), name,
                           formats[format]);
}

bool workspace_prepare_figures(const Invocation *invocation, GError **error)
{
    if (!invocation_text(invocation, OPTION_FIGURES.name))
        return true;
    g_autofree char *path = figure_path(invocation, "any", error);
    return path && file_make_folder_for(path, error);
}

bool workspace_write_figure(const Workspace *workspace, const char *name, GPtrArray *plots,
                            GError **error)
{
    g_autoptr(GPtrArray) owned = plots;
    g_autofree char *path = figure_path(workspace->invocation, name, error);
    return path && export_plots(owned, workspace->dataset->name, path, error);
}
