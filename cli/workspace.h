/* What the commands that run a study share: the data, the engine, and the way to a result. */
#pragma once

#include "cli/figures.h"
#include "experiment/session.h"

typedef struct Workspace {
    const Invocation *invocation;
    Engine *engine;
    const Dataset *dataset; /* the home database */
    GPtrArray *datasets;    /* all that are open, that one first */
} Workspace;

/* Opens the databases that the settings name, with that of the options as the home unless they name
 * one, and sets their registered names. It keeps stages between runs only if `keeps_stages`. */
Workspace *workspace_open(const Invocation *invocation, Settings *settings, bool keeps_stages,
                          GError **error);

/* The same for more settings. Each database is opened once. Both also make ready the external
 * methods, so the settings must be the command line's. */
bool workspace_register(const Workspace *workspace, Settings *settings, GError **error);

/* Also tells what was mended in the data. */
void workspace_close(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_close)

/* Fails if the file that this option names, if any, is an input or a file of the database. */
bool workspace_spares_inputs(const Workspace *workspace, const Option *output, GError **error);

/* The same, and fails if it cannot be written. Call it before long work. */
bool workspace_check_output(const Workspace *workspace, const Option *output, GError **error);

/* A finished session: a saved run unless --no-cache, or else a new one that is then saved. It
 * remarks on external methods that fail, and notes them in the invocation. */
Session *workspace_session(const Workspace *workspace, const Study *study, Settings settings,
                           const char *label, GError **error);

/* Runs requests to their end. */
Run *workspace_run(const Workspace *workspace, const Request *requests, size_t count,
                   GError **error);
