#include "tui/app_tasks.h"

#include "tui/app.h"

typedef struct AppTask {
    const TaskKind *kind;
    Task *task;
} AppTask;

void app_start_task(App *app, const TaskKind *kind, void *data)
{
    AppTask *started = g_new(AppTask, 1);
    *started = (AppTask){kind, task_start(app->engine, kind->work, data, kind->free)};
    app->tasks = g_list_append(app->tasks, started);
}

static GList *first_of_kind(const App *app, const TaskKind *kind)
{
    GList *link = app->tasks;
    while (link && ((const AppTask *)link->data)->kind != kind)
        link = link->next;
    return link;
}

bool app_has_task(const App *app, const TaskKind *kind)
{
    return first_of_kind(app, kind);
}

static void app_task_free(void *data)
{
    AppTask *own = data;
    task_cancel(own->task);
    if (own->kind->only_reads)
        task_free(own->task);
    else
        task_detach(own->task);
    g_free(own);
}

void app_drop_tasks(App *app, const TaskKind *kind)
{
    for (GList *link = first_of_kind(app, kind); link; link = first_of_kind(app, kind)) {
        app_task_free(link->data);
        app->tasks = g_list_delete_link(app->tasks, link);
    }
}

static void conclude(App *app, const TaskKind *kind, void *data, const GError *error)
{
    if (!error && kind->finish)
        kind->finish(app, data);
    else if (error && kind->failed)
        kind->failed(app, data, error);
    else if (error)
        app_tell(app, TONE_BAD, "%s%s", kind->failure ? kind->failure : "", error->message);
}

/* Finishing one may start or drop others, so the search starts over after each. */
void app_tasks_update(App *app)
{
    for (GList *link = app->tasks; link;) {
        AppTask *own = link->data;
        if (own->kind->activity && app->order == ORDER_CANCEL)
            task_cancel(own->task);
        if (!task_is_done(own->task)) {
            link = link->next;
            continue;
        }
        app->tasks = g_list_delete_link(app->tasks, link);
        conclude(app, own->kind, task_data(own->task), task_error(own->task));
        app_task_free(own);
        link = app->tasks;
    }
}

char *app_tasks_progress(const App *app)
{
    for (const GList *link = app->tasks; link; link = link->next) {
        const AppTask *own = link->data;
        const int percent = (int)(100 * task_fraction(own->task));
        if (own->kind->activity && percent > 0)
            return g_strdup_printf("%s, %d%% done. Esc stops.", own->kind->activity, percent);
        if (own->kind->activity)
            return g_strdup_printf("%s… Esc stops.", own->kind->activity);
    }
    return NULL;
}

void app_tasks_clear(App *app)
{
    g_list_free_full(g_steal_pointer(&app->tasks), app_task_free);
}
