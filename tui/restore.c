#include "tui/restore.h"

#include "tui/app.h"
#include "tui/databases.h"

typedef struct Restoring {
    const Study *study;
    RestoreFailed *failed;
} Restoring;

static bool move_there(App *app, const Study *study, Settings settings, GError **error)
{
    const bool is_first = study == app->study.study;
    const Settings moved = is_first ? settings : with_databases_of(app->settings, settings);
    if (!experiment_prepare(&(Experiment){0}, app->engine, study, settings, error) ||
        ((is_first || !settings_equal(moved, app->settings)) &&
         !app_move_to_data(app, moved, error)))
        return false;
    const size_t here = app->view;
    app->view = view_of_study(study);
    if (is_first || app_change_settings(app, settings, error))
        return true;
    app->view = here;
    return false;
}

static void use_opened(App *app, Settings settings, const GError *error, void *data)
{
    const Restoring *restoring = data;
    const Dataset *before = app->dataset;
    g_autoptr(GError) refusal = NULL;
    if (error || !move_there(app, restoring->study, settings, &refusal))
        restoring->failed(app, error ? error : refusal);
    else if (app->dataset != before)
        app_tell(app, TONE_PLAIN, "Switched to %s, which that run is of.", app->dataset->name);
}

void restore_run(App *app, const Result *result, RestoreFailed *failed)
{
    const Restoring restoring = {result->study, failed};
    open_databases(app, result->settings, use_opened, g_memdup2(&restoring, sizeof restoring),
                   g_free);
}
