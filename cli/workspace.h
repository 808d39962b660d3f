/* What the commands that run a study share: the data, the engine, and the way to a record. */
#pragma once

#include "cli/invocation.h"
#include "report/plot.h"
#include "report/session.h"

typedef struct Workspace {
    const Invocation *invocation;
    Dataset *dataset;
    Engine *engine;
} Workspace;

/* It keeps stages between runs only if `keeps_stages`. */
Workspace *workspace_open(const Invocation *invocation, const Settings *settings, bool keeps_stages,
                          GError **error);

/* Also tells what was mended in the data. */
void workspace_close(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_close)

/* The finished record: a saved one unless --no-cache, or else a new one that is then saved. */
Record *workspace_record(const Workspace *workspace, const Settings *settings, Purpose purpose,
                         const char *label, GError **error);

/* Runs jobs to their end. */
Run *workspace_run(const Workspace *workspace, const Settings *settings, const Job *jobs,
                   size_t count, GError **error);

extern const Option OPTION_FIGURES, OPTION_FIGURE_FORMAT;

/* Makes the folder of --figures, so that a slip shows before any work is done. */
bool workspace_prepare_figures(const Invocation *invocation, GError **error);

/* Writes an array of plots there under `name`, and frees it. */
bool workspace_write_figure(const Workspace *workspace, const char *name, GPtrArray *plots,
                            GError **error);
